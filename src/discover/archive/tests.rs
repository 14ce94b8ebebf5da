//! Tests of unpacking, mostly with invalid archives.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::sample::Index;
use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::members::Archive;
use super::unpack::unpack;
use crate::testing::seeded;

/// Where an entry's header in the central directory keeps these fields.
const FLAGS: usize = 8;
const METHOD: usize = 10;
const CHECKSUM: usize = 16;
const SIZE: usize = 24;
const MODE: usize = 40;
const NAME: usize = 46;

/// A zip of these entries: `folder/`, `link -> target`, or a file that contains its own name.
fn zip_of(entries: &[impl AsRef<str>]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    for entry in entries.iter().map(AsRef::as_ref) {
        if let Some((name, target)) = entry.split_once(" -> ") {
            zip.add_symlink(name, target, options).unwrap();
        } else if entry.ends_with(['/', '\\']) {
            zip.add_directory(entry, options).unwrap();
        } else {
            zip.start_file(entry, options).unwrap();
            zip.write_all(entry.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Overwrites a field of every entry in the central directory.
fn patched(mut zip: Vec<u8>, field: usize, value: &[u8]) -> Vec<u8> {
    for at in 0..zip.len() {
        if zip[at..].starts_with(b"PK\x01\x02") {
            zip[at + field..][..value.len()].copy_from_slice(value);
        }
    }
    zip
}

struct Unpacked {
    _scratch: TempDir,
    into: PathBuf,
    error: Option<String>,
}

/// Unpacks a zip. Asserts that nothing is outside the folder or leads out of it, even on failure.
fn unpacked(zip: &[u8]) -> Unpacked {
    let scratch = TempDir::new().unwrap();
    let top = scratch.path().canonicalize().unwrap();
    let (archive, into) = (top.join("p.zip"), top.join("a/b/into"));
    fs::create_dir_all(&into).unwrap();
    fs::write(&archive, zip).unwrap();
    let error = unpack(&archive, &into).err().map(|error| format!("{error:#}"));
    for entry in WalkDir::new(&top) {
        let path = entry.unwrap().into_path();
        assert!(path.starts_with(&into) || into.starts_with(&path) || path == archive, "{path:?}");
        if path.is_symlink() {
            assert_eq!(error, None, "{path:?} is left");
            assert!(path.canonicalize().ok().is_none_or(|end| end.starts_with(&into)), "{path:?}");
        }
    }
    Unpacked { _scratch: scratch, into, error }
}

/// A folder's contents, in the notation of `zip_of`.
fn listing(folder: &Path) -> Vec<String> {
    let describe = |path: PathBuf| {
        let name = path.strip_prefix(folder).unwrap().display();
        match fs::read_link(&path) {
            Ok(target) => format!("{name} -> {}", target.display()),
            Err(_) if path.is_dir() => format!("{name}/"),
            Err(_) => name.to_string(),
        }
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    walk.into_iter().map(|entry| describe(entry.unwrap().into_path())).collect()
}

#[track_caller]
fn assert_refused(zip: &[u8], cause: &str) -> Unpacked {
    let outcome = unpacked(zip);
    let error = outcome.error.as_deref().unwrap_or("no error");
    assert!(error.contains("p.zip: ") && error.contains(cause), "{error}\nlacks: {cause}");
    outcome
}

#[test]
fn entries_land_where_their_names_say() {
    let table: &[(&[&str], &[&str])] = &[
        (&[], &[]),
        (&["a/1.in", "a/", "empty/"], &["a/", "a/1.in", "empty/"]),
        (&[r"a\1.in", r"b\"], &["a/", "a/1.in", "b/"]),
        (&["/", "./", "./a//λ..in"], &["a/", "a/λ..in"]),
        (&["__MACOSX/._x", "p/__MACOSX/", "x"], &["x"]),
        (&["a/l -> ../x", "x"], &["a/", "a/l -> ../x", "x"]),
        (&[r"a\l -> ..\x"], &["a/", "a/l -> ../x"]),
        (&["l -> m/x", "m -> ./d", "d/x"], &["d/", "d/x", "l -> m/x", "m -> ./d"]),
        (&["l -> x/missing", "x"], &["l -> x/missing", "x"]),
    ];
    for (entries, expected) in table {
        let outcome = unpacked(&zip_of(entries));
        assert_eq!(outcome.error, None, "{entries:?}");
        assert_eq!(listing(&outcome.into), *expected);
    }
}

#[test]
fn a_link_reads_as_its_target() {
    let outcome =
        unpacked(&zip_of(&["data/secret/g/1.in -> ../../sample/1.in", "data/sample/1.in"]));
    let text = fs::read_to_string(outcome.into.join("data/secret/g/1.in")).unwrap();
    assert_eq!(text, "data/sample/1.in");
}

#[test]
fn only_the_executable_bit_is_kept() {
    for (stored, owner) in [(0o000, 0o600), (0o444, 0o600), (0o111, 0o700), (0o7777, 0o700)] {
        let outcome =
            unpacked(&patched(zip_of(&["x"]), MODE, &u16::to_le_bytes(0o100_000 | stored)));
        let mode = fs::metadata(outcome.into.join("x")).unwrap().permissions().mode();
        assert_eq!(mode & 0o7722, owner, "{stored:o}");
    }
}

#[test]
fn bad_paths_are_refused_before_anything_is_written() {
    let table: &[(&[&str], &str)] = &[
        (&["../x"], "entry `../x`: its path contains `..`"),
        (&[r"a\..\..\x"], r"entry `a\..\..\x`: its path contains `..`"),
        (&["__MACOSX/../../x"], "contains `..`"),
        (&["/dev/null/x"], "entry `/dev/null/x`: its path is absolute"),
        (&[r"\dev\null\x"], "absolute"),
        (&[r"C:\x"], "absolute"),
        (&["c:x"], "absolute"),
        (&["a\0\x1b"], r"entry `a\x00\x1b`: its name contains a NUL"),
        (&["."], "no name"),
        (&["a/x", r"a\x"], r"entry `a\x`: another entry has the same path"),
        (&["a/", "a"], "same path"),
        (&["a -> b", "./a"], "same path"),
        (&["a", "a/x"], "entry `a/x`: its path goes through"),
        (&["l -> ..", "l/x"], "entry `l/x`: its path goes through"),
        (&["l/d/m -> x", "l/d/", "l -> .."], "its path goes through"),
    ];
    for (entries, cause) in table {
        let outcome = assert_refused(&zip_of(&[&["fine"], *entries].concat()), cause);
        assert!(listing(&outcome.into).is_empty(), "{entries:?}");
    }
}

#[test]
fn bad_links_are_refused() {
    let table: &[(&[&str], &str)] = &[
        (&["l -> .."], "entry `l`: it is a link that leads outside"),
        (&["l -> /dev/null"], "outside"),
        (&[r"l -> C:\x"], "outside"),
        (&[r"a/l -> ..\..\x"], "outside"),
        (&["l -> ../into/x", "x"], "outside"),
        (&["l -> missing/../../x"], "outside"),
        (&["l -> a/up/..", "a/up -> .."], "entry `l`: it is a link that leads outside"),
        (&["here -> .", "m -> here", "l -> m/here/../x"], "entry `l`: it is a link that leads"),
        (&["l -> m", "m -> l"], "circle"),
        (&["l -> l/l"], "circle"),
        (&["l -> "], "1 to 4096 bytes"),
        (&["l -> a\0b"], "entry `l`"),
    ];
    for (entries, cause) in table {
        assert_refused(&zip_of(entries), cause);
    }
}

#[test]
fn bad_headers_are_refused() {
    let table: &[(usize, &[u8], &str)] = &[
        (FLAGS, &[1], "entry `1.in`: it is encrypted"),
        (METHOD, &[14], "entry `1.in`: its compression method (Lzma) is not supported"),
        (SIZE, &[3], "declared"),
        (SIZE, &[0], "declared"),
        (SIZE, &[5], "declared"),
        (SIZE, &[0, 0, 0, 0xf0], "it unpacks to 19200 MiB, and the limit is 16 GiB"),
        (CHECKSUM, &[0; 4], "checksum"),
        (NAME, b"x", "same path"),
    ];
    for (field, value, cause) in table {
        let zip = zip_of(&["1.in", "2.in", "3.in", "4.in", "5.in"]);
        assert_refused(&patched(zip, *field, value), cause);
    }
    assert_refused(b"not a zip", "invalid Zip archive");
}

#[test]
fn depth_is_limited() {
    let nested = |levels| zip_of(&["d/".repeat(levels) + "x"]);
    assert_eq!(unpacked(&nested(64)).error, None);
    assert_refused(&nested(65), "65 levels of folders, and the limit is 64");
}

#[test]
fn gzipped_tars_share_one_allowance() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut encoder = GzEncoder::new(file.as_file(), Compression::fast());
    encoder.write_all(&[0; 1024]).unwrap();
    encoder.finish().unwrap();
    let mut allowance = 1500;
    assert!(Archive::open(file.path(), &std::env::temp_dir(), &mut allowance).is_ok());
    assert_eq!(allowance, 476);
    assert!(Archive::open(file.path(), &std::env::temp_dir(), &mut allowance).is_err());
    assert_eq!(allowance, 0);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_archive_stays_inside(
        changes in prop::collection::vec(
            (any::<Index>(), prop_oneof![any::<u8>(), prop::sample::select(b"./\\\0\x09\xff")]),
            0..6,
        ),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        let mut zip = zip_of(&["d/", "d/e/1.in", "a./.b/x", "d/e/l -> ../../m", "m -> d/e/.."]);
        for (place, byte) in changes {
            *place.get_mut(&mut zip) = byte;
        }
        zip.truncate(cut.map_or(zip.len(), |place| place.index(zip.len())));
        unpacked(&zip);
    }

    /// Checksums keep the test above from changing where a link leads.
    #[test]
    fn no_tangle_of_links_leads_outside(
        links in prop::collection::btree_map(
            prop::sample::select(&["a", "b", "d/a", "d/b", "d/d/a"]),
            prop::collection::vec(prop::sample::select(&["a", "b", "d", ".", ".."]), 1..4),
            1..4,
        ),
    ) {
        let links = links.iter().map(|(name, target)| format!("{name} -> {}", target.join("/")));
        unpacked(&zip_of(&Vec::from_iter(links)));
    }
}

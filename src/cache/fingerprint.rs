//! The hash of a value or of a file's contents.

use std::fmt::{self, Debug, Display};
use std::io::{self, Read};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(pub u128);

impl Fingerprint {
    /// Hashes a value together with ojrun's source, since another version may judge or build differently.
    ///
    /// It hashes the derived `Debug` text, so a field that is added to a type is covered at once.
    pub fn of(value: impl Debug) -> Self {
        Self::of_bytes(format!("{}{value:?}", env!("OJRUN_SOURCE_HASH")).as_bytes())
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    pub fn of_reader(reader: impl Read) -> io::Result<Self> {
        Ok(blake3::Hasher::new().update_reader(reader)?.finalize().into())
    }

    pub fn parse(hex: &str) -> Option<Self> {
        u128::from_str_radix(hex, 16).ok().map(Self)
    }

    /// Its first 12 digits, which are enough to distinguish the files of one run.
    pub fn short(self) -> String {
        self.to_string()[..12].into()
    }
}

impl From<blake3::Hash> for Fingerprint {
    fn from(hash: blake3::Hash) -> Self {
        let mut first_half = [0; 16];
        first_half.copy_from_slice(&hash.as_bytes()[..16]);
        Self(u128::from_be_bytes(first_half))
    }
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Display::fmt(self, f)
    }
}

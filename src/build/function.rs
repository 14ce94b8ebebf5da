//! Builds a source that is called as a function, from a copy with its language's driver.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::bundle::build_directly;
use super::context::BuildContext;
use super::error::BuildError;
use super::find_toolchain::find_toolchain;
use super::paths::places_in_copy;
use super::runnable::Runnable;
use crate::fs::{read_text, shown};
use crate::function::{SourceTexts, support_for};
use crate::model::{Bundle, Call, CallTarget, Language, Source};

pub fn build(context: &mut BuildContext, source: &Source, call: &Call) -> Result<Runnable> {
    let CallTarget::Refused { reason, has_syntax_error } = &call.target else {
        return build_with_driver(context, source, call);
    };
    // The compiler has the better message for a source that could not be read.
    if *has_syntax_error {
        build_with_driver(context, source, call)?;
    }
    if source.submission().is_some() {
        bail!(BuildError::Rejected { message: reason.clone(), log: Vec::new() });
    }
    bail!(BuildError::Broken(reason.clone()))
}

fn build_with_driver(context: &mut BuildContext, source: &Source, call: &Call) -> Result<Runnable> {
    let mut language = Language::clone(&source.language);
    let support = support_for(&language).with_context(|| {
        format!("a function cannot be called in the language `{}`", language.id)
    })?;
    let read =
        |file: &PathBuf| read_text(file).with_context(|| format!("cannot read {}", shown(file)));
    let texts = SourceTexts {
        path: source.entry.clone(),
        own: read(&source.entry)?,
        imported: source.imported.iter().flat_map(read).collect(),
    };
    let driver = support.driver(&texts, call, &find_toolchain(context, &language)?.version)?;

    let root = &context.cache.root.path;
    let mut bundle = source.bundle.as_deref().cloned().unwrap_or_else(|| bundle_of(source, root));
    bundle.texts.insert(bundle.entry.clone(), driver.copy);
    for (name, text) in driver.others {
        context.setup.host.add_own_module(name, &text);
        // The source may import a `ListNode.java` of its own.
        if !source.imported.contains(&source.entry.with_file_name(name)) {
            bundle.texts.insert(bundle.entry.with_file_name(name), text);
        }
    }
    bundle.linked.extend(support.linked.map(|name| bundle.entry.with_file_name(name)));
    language.flags.extend(support.flags.iter().map(|flag| flag.to_string()));
    if let Some(name) = support.started {
        for word in &mut language.run {
            *word = word.replace("{source}", &format!("{{dir}}/{name}"));
        }
    }
    let (language, bundle) = (Arc::new(language), Some(Arc::new(bundle)));
    build_directly(context, &Source { language, bundle, ..source.clone() })
}

/// A bundle from whose paths those of the originals can be restored, for messages.
fn bundle_of(source: &Source, root: &Path) -> Bundle {
    let place = places_in_copy(source, root);
    Bundle {
        files: source.files().map(|file| (place(file), file.into())).collect(),
        entry: place(&source.entry),
        linked: source.linked.iter().map(|file| place(file)).collect(),
        ..Bundle::default()
    }
}

//! Work that many builds would repeat, done once: C++ headers, and the classes of `javac` itself.
//!
//! A source gives a `Need`, which names a `Precompilation`. `schedule` chooses the precompilations that are worth
//! making, and `make` makes them. A build uses the result if it is there, and never waits for it.
//!
//! A precompilation has only text that ojrun wrote, and is made without access to any program's files. So
//! one submission cannot affect the build of another.

mod header;
mod javac;
mod make;
mod precompilation;
mod schedule;
mod stored;

use std::ffi::OsString;
use std::fmt;
use std::path::PathBuf;

use super::context::{BuildContext, CompilerCall};
use crate::exec::FileUse;
use crate::language::template::Values;
use header::Conditions;
pub use make::make;
pub use precompilation::Precompilation;
pub use schedule::choose;
pub use stored::Loaded;

/// What would make the build of one source faster.
pub struct Need {
    precompilation: Precompilation,
    conditions: Conditions,
}

/// The error with which a check of the cache stops at a source that must be compiled. It has
/// the precompilation that it lacks.
#[derive(Debug)]
pub struct NotCached(pub Option<Precompilation>);

impl fmt::Display for NotCached {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is not in the cache")
    }
}

/// A precompilation's result, as one build uses it.
pub struct Precompiled {
    pub folder: PathBuf,
    pub flags: Vec<OsString>,
    /// The files that the build depends on, and that its compiler no longer looks at.
    pub files: Vec<FileUse>,
}

impl Need {
    pub fn of(
        context: &BuildContext,
        call: &CompilerCall,
        env: &[(String, OsString)],
    ) -> Option<Self> {
        // Elsewhere, ojrun cannot observe which files a result depends on.
        if !call.source.language.precompiles || !cfg!(target_os = "linux") {
            return None;
        }
        let (precompilation, conditions) = if call.toolchain.version.starts_with("javac ") {
            (javac::precompilation(context, call.toolchain, env), Conditions::default())
        } else {
            header::precompilation(context, call, env)?
        };
        Some(Self { precompilation, conditions })
    }

    /// Its precompilation, unless the result is in the cache.
    pub fn missing(self, context: &BuildContext) -> Option<Precompilation> {
        let stored = context.setup.precompiled.find(context.cache, &self.precompilation);
        stored.is_none().then_some(self.precompilation)
    }

    /// The precompilation's result, if it is in the cache and fits the source.
    pub fn find(&self, context: &BuildContext) -> Option<Precompiled> {
        let stored = context.setup.precompiled.find(context.cache, &self.precompilation)?;
        let mut files = self.conditions.check(&stored)?;
        files.extend(stored.files.iter().cloned());
        let mut values = Values::default();
        values.set("out", &stored.folder);
        let flags = values.command(&self.precompilation.flags);
        Some(Precompiled { folder: stored.folder.clone(), flags, files })
    }
}

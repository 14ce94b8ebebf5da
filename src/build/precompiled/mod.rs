//! Work that many builds would repeat, done once: C++ headers, and the classes of `javac` itself.
//!
//! A source gives a `Need`, which names a `Recipe`. `schedule` chooses the recipes that are worth
//! making, and `make` makes them. A build uses the result if it is there, and never waits for it.
//!
//! A recipe has only text that ojrun wrote, and is made without access to any program's files. So
//! one submission cannot affect the build of another.

mod header;
mod javac;
mod make;
mod recipe;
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
pub use recipe::Recipe;
pub use schedule::choose;
pub use stored::Loaded;

/// What would make the build of one source faster.
pub struct Need {
    recipe: Recipe,
    conditions: Conditions,
}

/// The end of a survey's build of a source that has to be compiled, with the recipe that it lacks.
#[derive(Debug)]
pub struct NotCached(pub Option<Recipe>);

impl fmt::Display for NotCached {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is not in the cache")
    }
}

/// A recipe's result, as one build uses it.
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
        let (recipe, conditions) = if call.toolchain.version.starts_with("javac ") {
            (javac::recipe(context, call.toolchain, env), Conditions::default())
        } else {
            header::recipe(context, call, env)?
        };
        Some(Self { recipe, conditions })
    }

    /// Its recipe, unless the result is in the cache.
    pub fn missing(self, context: &BuildContext) -> Option<Recipe> {
        let stored = context.setup.precompiled.find(context.cache, &self.recipe);
        stored.is_none().then_some(self.recipe)
    }

    /// The recipe's result, if it is in the cache and fits the source.
    pub fn find(&self, context: &BuildContext) -> Option<Precompiled> {
        let stored = context.setup.precompiled.find(context.cache, &self.recipe)?;
        let mut files = self.conditions.check(&stored)?;
        files.extend(stored.files.iter().cloned());
        let mut values = Values::default();
        values.set("out", &stored.folder);
        let flags = values.command(&self.recipe.flags);
        Some(Precompiled { folder: stored.folder.clone(), flags, files })
    }
}

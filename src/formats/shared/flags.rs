//! The compiler flags of a package's judge.

use std::sync::Arc;

use crate::language::Languages;
use crate::model::Language;

/// How a judge's flags for one language differ from the built-in ones.
#[derive(Clone, Default)]
pub struct JudgeFlags {
    pub removed: &'static [&'static str],
    pub added: Vec<String>,
}

impl JudgeFlags {
    /// The language with these flags. The user's own flags are kept and come last, so they win.
    pub fn apply(&self, language: &Language) -> Arc<Language> {
        let languages = Languages::builtin();
        let ids = [Some(&language.id), language.like.as_ref()];
        let builtin = ids.into_iter().flatten().find_map(|id| languages.named(id).ok());
        let count = match builtin {
            Some(builtin) if language.flags.starts_with(&builtin.flags) => builtin.flags.len(),
            _ => 0,
        };
        let (builtin_flags, user_flags) = language.flags.split_at(count);
        let kept = builtin_flags.iter().filter(|flag| !self.removed.contains(&flag.as_str()));
        let flags = kept.chain(&self.added).chain(user_flags).cloned().collect();
        Arc::new(Language { flags, ..language.clone() })
    }
}

//! Languages as data, and what ojrun can learn from a source without a compiler.

mod behaviour;
mod comments;
mod definitions;
mod entry_point;
pub mod go_constraints;
pub mod imports;
pub mod jvm;
mod prefix;
pub mod preprocessor;
mod shebang;
mod spec;
mod table;
pub mod template;

pub use behaviour::{Action, Behaviour};
pub use comments::without_comments_and_strings;
pub use definitions::{define_the_same_in_go, defines_function_for};
pub use prefix::Prefix;
pub use shebang::{interpreter, shebang_line};
pub use spec::{Spec, Words};
pub use table::Languages;

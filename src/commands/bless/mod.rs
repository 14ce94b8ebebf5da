//! `ojrun bless`.

mod answer;

pub use answer::{Blessing, Effect, shared_answers};

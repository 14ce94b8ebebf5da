//! What records and timings amount to.

pub mod agreement;
pub mod baseline;
pub mod gate;
pub mod grades;
pub mod margin;
pub mod merit;
pub mod paired;
pub mod ranking;
mod respelling;
pub mod sampling;
pub mod score_change;
pub mod shape;
pub mod speed;
mod standing;
mod status;

pub use standing::{Outcome, Standing};
pub use status::{Status, Tolerated, gaps};

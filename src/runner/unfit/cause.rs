//! Why a failure says nothing about a program, and what the user can do.

pub struct Cause {
    pub reason: String,
    pub advice: String,
}

impl Cause {
    pub fn new(reason: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { reason: reason.into(), advice: advice.into() }
    }
}

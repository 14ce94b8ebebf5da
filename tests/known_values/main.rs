//! Tests of the bundled problems: their solvers, generators, validators, checker,
//! interactor and test data. The programs are built with `rustc` and run directly,
//! so nothing here depends on ojrun.

mod checker;
mod inputs;
mod interactor;
mod programs;
mod solvers;

//! Prints a seeded input for `orbs-plan`. Run it with no arguments to list the shapes.

#[path = "../_shared/generate.rs"]
mod generate;
#[path = "../_shared/orbs_shapes.rs"]
mod orbs_shapes;
#[path = "../_shared/rng.rs"]
mod rng;

use std::process::ExitCode;

fn main() -> ExitCode {
    generate::run(orbs_shapes::HELP, orbs_shapes::instances)
}

//! The generator's arguments for each seed.

use std::ops::RangeInclusive;

const SEED: &str = "{seed}";
const SIZE: &str = "{size}";
/// Over this many seeds the size grows from the least to the greatest, and then it starts again.
const RAMP: u64 = 500;

/// The template for the generator's arguments, and the range of sizes.
pub struct Seeds {
    template: Vec<String>,
    pub sizes: RangeInclusive<u64>,
}

impl Seeds {
    /// If the template has no `{seed}`, the seed becomes the first argument.
    pub fn new(mut template: Vec<String>, sizes: RangeInclusive<u64>) -> Self {
        if !template.iter().any(|word| word.contains(SEED)) {
            template.insert(0, SEED.into());
        }
        Self { template, sizes }
    }

    pub fn has_size(&self) -> bool {
        self.template.iter().any(|word| word.contains(SIZE))
    }

    /// The size for a seed, which depends on nothing else. It grows by the same factor at each step.
    pub fn size(&self, seed: u64) -> u64 {
        let (least, most) = self.sizes.clone().into_inner();
        let fraction = (seed.saturating_sub(1) % RAMP) as f64 / (RAMP - 1) as f64;
        let [low, high] = [least, most].map(|size| size as f64 + 1.0);
        ((low * (high / low).powf(fraction) - 1.0).round() as u64).clamp(least, most)
    }

    /// The least and the greatest size among this many seeds, if the generator is given a size.
    pub fn sizes_reached(&self, first_seed: u64, tries: u64) -> Option<(u64, u64)> {
        let sizes =
            || (0..tries.min(RAMP + 1)).map(|step| self.size(first_seed.saturating_add(step)));
        sizes().min().zip(sizes().max()).filter(|_| self.has_size())
    }

    /// The seed's size, or one that is large enough to show what the generator does.
    pub fn representative_size(&self, seed: u64) -> u64 {
        self.size(seed).max(20).min(*self.sizes.end())
    }

    pub fn arguments(&self, seed: u64) -> Vec<String> {
        self.arguments_at(seed, self.size(seed))
    }

    pub fn arguments_at(&self, seed: u64, size: u64) -> Vec<String> {
        let fill =
            |word: &String| word.replace(SEED, &seed.to_string()).replace(SIZE, &size.to_string());
        self.template.iter().map(fill).collect()
    }
}

/// Reads `5..100`, or `100` for `1..100`.
pub fn parse_sizes(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (least, most) = text.split_once("..").unwrap_or(("1", text));
    match (least.parse(), most.trim_start_matches('=').parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        _ => Err("expected a range such as 1..100, or its end alone".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_grow_from_end_to_end_and_start_again() {
        let seeds = Seeds::new(vec!["n={size}".into()], 2..=100_000);
        assert!((1..=RAMP).map(|seed| seeds.size(seed)).is_sorted());
        assert_eq!(
            [1, RAMP, RAMP + 1].map(|seed| seeds.arguments(seed).join(" ")),
            ["1 n=2", "500 n=100000", "501 n=2"]
        );
    }
}

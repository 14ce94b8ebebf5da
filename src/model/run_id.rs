//! The id in a report's `job` column, from which a merge learns what is missing or does not belong.

use std::fmt;
use std::str::FromStr;

const INCOMPLETE_SUFFIX: &str = "-undone";
const KS_PREFIX: &str = "-k";

/// The id of a run: `j321001c050c2-188`, or for a shard `j321001c050c2-188-2of3-9fa1c2`.
/// That of `ojrun eval --k 1,10` ends with `-k1.10`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId {
    /// A hash of the keys of all results, in all shards.
    pub keys: String,
    /// The number of those results.
    pub rows: usize,
    pub shard: Option<ShardId>,
    /// The values of k for pass@k. Only a run of `ojrun eval` has any.
    pub ks: Vec<usize>,
    /// Whether something that should have been judged has no rows.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShardId {
    pub shard: Shard,
    /// The fingerprint of the whole run and of how it was split.
    pub fingerprint: String,
}

/// One of the parts that a run is split into. `number` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const MOST: usize = 100_000;

    fn parse(text: &str, separator: &str) -> Option<Self> {
        let (number, count) = text.split_once(separator)?;
        let shard = Self { number: number.parse().ok()?, count: count.parse().ok()? };
        ((1..=shard.count).contains(&shard.number) && shard.count <= Self::MOST).then_some(shard)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::parse(text, "/").ok_or(format!(
            "expected I/N, such as 2/3, with I from 1 to N and N at most {}",
            Self::MOST
        ))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl RunId {
    pub fn parse(text: &str) -> Option<Self> {
        let is_incomplete = text.ends_with(INCOMPLETE_SUFFIX);
        let mut text = text.trim_end_matches(INCOMPLETE_SUFFIX);
        let mut ks = Vec::new();
        if let Some((start, list)) = text.split_once(KS_PREFIX) {
            ks = list.split('.').map(|k| k.parse().ok()).collect::<Option<_>>()?;
            text = start;
        }
        let mut parts = text.strip_prefix('j')?.split('-');
        let keys = parts.next()?.into();
        let rows = parts.next()?.parse().ok()?;
        let mut shard_id = None;
        if let Some(shard) = parts.next() {
            let shard = Shard::parse(shard, "of")?;
            shard_id = Some(ShardId { shard, fingerprint: parts.next()?.into() });
        }
        Some(Self { keys, rows, shard: shard_id, ks, is_incomplete })
    }

    /// Whether both ids belong to runs with the same problems, solvers and cases.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        self.keys == other.keys && self.rows == other.rows
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The letter stops spreadsheets from reading it as a number.
        write!(f, "j{}-{}", self.keys, self.rows)?;
        if let Some(ShardId { shard, fingerprint }) = &self.shard {
            write!(f, "-{}of{}-{fingerprint}", shard.number, shard.count)?;
        }
        for (index, k) in self.ks.iter().enumerate() {
            write!(f, "{}{k}", if index == 0 { KS_PREFIX } else { "." })?;
        }
        f.write_str(if self.is_incomplete { INCOMPLETE_SUFFIX } else { "" })
    }
}

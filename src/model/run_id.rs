//! What the `job` column holds, so that a merge can tell what is missing or foreign.

use std::fmt;
use std::str::FromStr;

const UNDONE: &str = "-undone";

/// `j321001c050c2-188`, and for a shard `j321001c050c2-188-2of3-9fa1c2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunId {
    /// A hash of the keys of all rows, in all shards.
    pub keys: String,
    pub rows: usize,
    pub share: Option<ShardId>,
    /// Whether a part of the job has no rows, which a CSV could not tell otherwise.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ShardId {
    pub shard: Shard,
    /// The fingerprint of the whole job, and of the way in which it was divided.
    pub fingerprint: String,
}

/// `number` counts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shard {
    pub number: usize,
    pub count: usize,
}

impl Shard {
    pub const MOST: usize = 100_000;
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let shard = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        });
        let is_sound = |it: &Self| (1..=it.count).contains(&it.number) && it.count <= Self::MOST;
        shard.filter(is_sound).ok_or(format!(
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
        let (text, is_incomplete) =
            text.strip_suffix(UNDONE).map_or((text, false), |it| (it, true));
        let mut parts = text.strip_prefix('j')?.split('-');
        let (keys, rows) = (parts.next()?.into(), parts.next()?.parse().ok()?);
        let share = match parts.next() {
            Some(shard) => Some(ShardId {
                shard: shard.replace("of", "/").parse().ok()?,
                fingerprint: parts.next()?.into(),
            }),
            None => None,
        };
        Some(Self { keys, rows, share, is_incomplete })
    }

    /// Whether both are, or are shards of, jobs with the same problems, solvers and cases.
    pub fn has_rows_of(&self, other: &Self) -> bool {
        self.keys == other.keys && self.rows == other.rows
    }
}

impl fmt::Display for RunId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // The letter keeps spreadsheets from taking it for a number.
        write!(f, "j{}-{}", self.keys, self.rows)?;
        if let Some(ShardId { shard, fingerprint }) = &self.share {
            write!(f, "-{}of{}-{fingerprint}", shard.number, shard.count)?;
        }
        f.write_str(if self.is_incomplete { UNDONE } else { "" })
    }
}

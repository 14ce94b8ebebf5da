//! What a run of `ojrun eval` judges, and by which rules. Making it runs nothing.

use std::sync::Arc;

use anyhow::Result;

use super::options::EvalOptions;
use crate::cache::Fingerprint;
use crate::config::{Layers, Overrides};
use crate::discover::languages_here;
use crate::formats::datasets::{DataSet, Sample};
use crate::model::{Diagnostics, Language, RunId, Settings, Shard, ShardId};

/// The values of k that are shown by default, where every problem has that many samples.
const USUAL_KS: [usize; 3] = [1, 10, 100];
/// From this many problems for each shard on, a shard gets whole problems and unpacks only those.
const PROBLEMS_PER_SHARD: usize = 4;

pub struct EvalPlan {
    pub data: DataSet,
    pub id: RunId,
    pub language: Arc<Language>,
    /// The settings of all problems.
    pub settings: Settings,
    /// The fingerprint of all the above that can affect a verdict, except for the data.
    pub rules: Fingerprint,
}

impl EvalPlan {
    /// Reads both files through, and fails if anything is wrong with them.
    pub fn new(options: &EvalOptions, diagnostics: &Diagnostics) -> Result<Self> {
        let language = languages_here()?.named(&options.language)?.clone();
        let code_key = options.code_key.as_deref();
        let data = DataSet::index(&options.problems, &options.samples, code_key, diagnostics)?;
        let mut ks = options.ks.clone();
        if ks.is_empty() {
            ks.extend(
                USUAL_KS.into_iter().filter(|&k| k == 1 || data.ensure_enough_samples(k).is_ok()),
            );
        }
        ks.sort();
        ks.dedup();
        data.ensure_enough_samples(ks[ks.len() - 1])?;

        let own = Overrides {
            time_limit: Some(data.shape.time_limit),
            raw_input: Some(true),
            // Otherwise the order of a set of strings, and with it a verdict, could change.
            env: [("PYTHONHASHSEED".into(), "0".into())].into(),
            ..Overrides::default()
        };
        let layers = Layers(vec![(String::new(), &options.overrides), (String::new(), &own)]);
        let comparison = options.overrides.over(data.shape.comparison);
        let settings = Settings { comparison, ..layers.resolve() };
        let workers = options.workers;
        let anywhere = Language { folder: None, ..Language::clone(&language) };
        let rules =
            Fingerprint::of((&settings, anywhere, workers.sandbox, workers.reruns, workers.warm));

        let id = RunId {
            keys: hash_of_keys(&data),
            rows: data.samples.len(),
            shard: None,
            ks,
            is_incomplete: false,
        };
        let mut plan = Self { data, id, language, settings, rules };
        if let Some(shard) = options.shard {
            plan.select(shard);
        }
        Ok(plan)
    }

    /// The fingerprint of a sample, its problem and the rules. It is the same on every machine.
    pub fn fingerprint(&self, sample: &Sample) -> Fingerprint {
        let problem = self.data.problems[sample.problem].place.contents;
        Fingerprint::of((self.rules, self.data.shape.name, problem, sample.number, sample.code))
    }

    /// Leaves only the samples of this shard.
    fn select(&mut self, shard: Shard) {
        let mut whole = Fingerprint::of(&self.id.ks);
        for sample in &self.data.samples {
            whole = Fingerprint::of((whole, self.fingerprint(sample)));
        }
        self.id.shard = Some(ShardId { shard, fingerprint: whole.short() });
        let is_by_problem = self.data.problems.len() >= PROBLEMS_PER_SHARD * shard.count;
        let mut index = 0;
        self.data.samples.retain(|sample| {
            let turn = if is_by_problem { sample.problem } else { index };
            index += 1;
            turn % shard.count == shard.number - 1
        });
    }
}

fn hash_of_keys(data: &DataSet) -> String {
    let mut hasher = blake3::Hasher::new();
    for problem in &data.problems {
        hasher.update(format!("{}\n{}\n", problem.id, problem.sample_count).as_bytes());
    }
    Fingerprint::from(hasher.finalize()).short()
}

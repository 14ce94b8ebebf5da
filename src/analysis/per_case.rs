//! What the timings of single cases show: reversed order, growth with input size, and causes.

use std::time::Duration;

use crate::model::{Case, CaseTiming, Conclusion, Metric, Problem, Series, Timing};
use crate::stats::{chance_of_heads, median, power_law};
use crate::text::listed;
use crate::units::{show_count, show_duration, show_size};

/// The smallest ratio at which a solver wins a case, if chance does not explain it.
const CLEAR_WIN: f64 = 1.05;

/// The cases on which `winner` is clearly faster than `loser`, each with the ratio.
fn wins(winner: &Series, loser: &Series, risk: f64) -> Vec<(usize, f64)> {
    let mut wins = Vec::new();
    for &case in &winner.cases {
        let times = loser.on_case(case).zip(winner.on_case(case));
        let ratios: Vec<f64> = times.map(|(loser, winner)| loser / winner).collect();
        let rounds_won = ratios.iter().filter(|&&ratio| ratio > 1.0).count();
        let chance = chance_of_heads(rounds_won, ratios.len()) * winner.cases.len() as f64;
        if let Some(ratio) = median(ratios)
            && ratio >= CLEAR_WIN
            && chance <= risk
        {
            wins.push((case, ratio));
        }
    }
    wins
}

/// Names the cases on which the solver that is slower overall is the faster one.
pub fn flips(fast: &Series, slow: &Series, cases: &[Case], risk: f64) -> Option<String> {
    let mut flips = wins(slow, fast, risk);
    if flips.is_empty() {
        return None;
    }
    flips.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    let describe =
        |&(case, ratio): &(usize, f64)| format!("case {} ({ratio:.2} times)", cases[case].name);
    Some(format!(
        "the order depends on the case: {} is faster than {} on {}",
        slow.name,
        fast.name,
        listed(flips.iter().map(describe))
    ))
}

/// Names the input size at which the order changes, if one solver wins only smaller inputs than the
/// other. `sizes` are those of all the problem's inputs. `other` has exceeded a limit on `over_limit_cases`.
pub fn crossover(
    one: &Series,
    other: &Series,
    over_limit_cases: &[usize],
    sizes: &[u64],
    risk: f64,
) -> Option<String> {
    let range_of = |winner, loser, more: &[usize]| {
        let cases = wins(winner, loser, risk).into_iter().map(|(case, _)| case);
        let won = Vec::from_iter(cases.chain(more.iter().copied()).map(|case| sizes[case]));
        Some((*won.iter().min()?, *won.iter().max()?, &winner.name))
    };
    let mut ranges = [range_of(one, other, over_limit_cases)?, range_of(other, one, &[])?];
    ranges.sort();
    let [(_, up_to, on_small), (from, _, on_large)] = ranges;
    (up_to < from).then(|| {
        format!(
            "{on_small} is faster on inputs up to {}, and {on_large} from {} on",
            show_size(up_to),
            show_size(from)
        )
    })
}

/// Says so if at least half of the slower solver's extra time is spent in the kernel.
pub fn system_time(fast: &Series, slow: &Series) -> Option<String> {
    // The kernel tells the two kinds of time apart only at its clock's ticks.
    const LEAST_EVIDENCE: Duration = Duration::from_millis(40);
    const SECONDS_PER_FAULT: f64 = 0.5e-6;
    let extra = slow.totals().sum::<f64>() - fast.totals().sum::<f64>();
    let extra_system = slow.system.saturating_sub(fast.system);
    if slow.metric != Metric::Cpu
        || extra_system < LEAST_EVIDENCE
        || extra_system.as_secs_f64() < extra / 2.0
    {
        return None;
    }
    let time = |series: &Series| show_duration(series.system / series.rounds.len() as u32);
    let mut text = format!(
        "most of the extra time of {} is system time: {} against {} for {}",
        slow.name,
        time(slow),
        time(fast),
        fast.name
    );
    let extra_faults = slow.page_faults.saturating_sub(fast.page_faults) as f64;
    if extra_faults * SECONDS_PER_FAULT >= extra_system.as_secs_f64() / 20.0 {
        let faults =
            |series: &Series| show_count(series.page_faults as f64 / series.rounds.len() as f64);
        text += &format!(
            "; it touches more memory, with {} page faults against {}",
            faults(slow),
            faults(fast)
        );
    } else {
        text += "; look for many small reads or writes";
    }
    Some(text)
}

/// The case on which `slow` loses most to `fast`.
pub fn most_changed_case(fast: &Series, slow: &Series) -> Option<usize> {
    let loss = |case| slow.typical_on(case).unwrap_or(0.0) - fast.typical_on(case).unwrap_or(0.0);
    slow.cases.iter().copied().max_by(|&a, &b| loss(a).total_cmp(&loss(b)))
}

/// The exponent `k` for which time grows as `size^k`, if the cases allow a fit.
pub fn growth(series: &Series, sizes: &[u64]) -> Option<f64> {
    let times: Vec<f64> = series.cases.iter().filter_map(|&case| series.typical_on(case)).collect();
    // The quickest case shows the fixed cost of a run. Cases near it say nothing about growth.
    let fixed = times.iter().copied().reduce(f64::min)?;
    let sizes = series.cases.iter().map(|&case| sizes[case]);
    let slower = sizes.zip(times).filter(|&(size, time)| size > 0 && time > 1.5 * fixed);
    let points: Vec<(f64, f64)> = slower.map(|(size, time)| (size as f64, time - fixed)).collect();
    let sizes = points.iter().map(|&(size, _)| size);
    let span = sizes.clone().reduce(f64::max)? / sizes.reduce(f64::min)?;
    if points.len() >= 3 && span >= 4.0 { power_law(&points) } else { None }
}

/// What a report keeps of a series.
pub fn timing(
    problem: &Problem,
    series: &Series,
    sizes: &[u64],
    against_previous: Option<Conclusion>,
) -> Timing {
    let mut cases = Vec::new();
    for &case in &series.cases {
        if let Some(cost) = series.typical_on(case) {
            cases.push(CaseTiming { case: problem.cases[case].name.clone(), cost });
        }
    }
    Timing {
        problem: problem.name.clone(),
        solver: series.name.clone(),
        total: series.typical_total(),
        memory_bytes: series.peak_memory,
        growth: growth(series, sizes),
        against_previous,
        cases,
    }
}

/// The fraction of a solver's time that went into starting up, if that is most of it.
pub fn start_up_fraction(series: &Series, start_up: f64) -> Option<f64> {
    let quickest =
        series.cases.iter().filter_map(|&case| series.typical_on(case)).reduce(f64::min)?;
    let fraction = start_up.min(quickest) * series.cases.len() as f64 / series.typical_total();
    (fraction > 0.5).then_some(fraction.min(1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steady(name: &str, times: &[f64], rounds: usize) -> Series {
        Series {
            name: name.into(),
            cases: (0..times.len()).collect(),
            rounds: vec![times.to_vec(); rounds],
            ..Series::default()
        }
    }

    #[test]
    fn a_flip_must_be_clear_and_repeated() {
        let found = |rounds| {
            let fast = steady("a", &[2.0, 1.01, 5.0], rounds);
            let slow = steady("b", &[1.0, 1.0, 50.0], rounds);
            flips(
                &fast,
                &slow,
                &["x", "y", "z"].map(|name| Case { name: name.into(), ..Case::default() }),
                0.05,
            )
        };
        assert!(found(15).unwrap().ends_with("b is faster than a on case x (2.00 times)"));
        assert_eq!(found(3), None);
    }

    #[test]
    fn a_crossover_needs_the_wins_to_be_sorted_by_size() {
        let (a, b) = (steady("a", &[2.0, 3.0, 4.0], 15), steady("b", &[1.0, 3.0, 9.0], 15));
        let found = |over_limit_cases: &[usize], sizes: &[u64]| {
            crossover(&a, &b, over_limit_cases, sizes, 0.05)
        };
        let sentence = "b is faster on inputs up to 10 B, and a from 2 KiB on";
        assert_eq!(found(&[], &[10, 100, 2048]).unwrap(), sentence);
        assert_eq!(found(&[3], &[10, 100, 4096, 2048]).unwrap(), sentence);
        assert_eq!(found(&[3], &[10, 100, 2048, 5]), None);
        assert_eq!(crossover(&a, &a, &[], &[10, 100, 2048], 0.05), None);
    }

    #[test]
    fn system_time_is_named_only_where_it_is_most_of_the_difference() {
        let found = |ms, page_faults| {
            let system = Duration::from_millis(ms);
            let slow = Series { system, page_faults, ..steady("b", &[0.2], 10) };
            system_time(&steady("a", &[0.1], 10), &slow)
        };
        assert_eq!(found(400, 0), None);
        assert!(
            found(900, 0)
                .unwrap()
                .ends_with("90.0 ms against 0.00 ms for a; look for many small reads or writes")
        );
        assert!(found(900, 500_000).unwrap().ends_with("50.00 k page faults against 0"));
    }

    #[test]
    fn growth_leaves_out_the_fixed_cost() {
        let sizes = [1, 10, 100, 200, 1000];
        let quadratic = sizes.map(|size| 1.0 + (size * size) as f64 / 1000.0);
        assert!((growth(&steady("a", &quadratic, 1), &sizes).unwrap() - 2.0).abs() < 0.01);
        assert_eq!(growth(&steady("a", &[1.0, 1.0, 1.1, 1.0, 9.0], 1), &sizes), None);
    }

    #[test]
    fn start_up_is_named_when_it_is_most_of_the_time() {
        assert_eq!(start_up_fraction(&steady("a", &[1.0, 1.5], 1), 1.0), Some(0.8));
        assert_eq!(start_up_fraction(&steady("a", &[1.0, 9.0], 1), 1.0), None);
    }
}

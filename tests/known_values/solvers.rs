//! The solvers against values that were computed apart from this project.

use std::collections::HashSet;

use crate::programs::{input_of, solve, stored_cases};

fn answers(problem: &str, variant: &str, instances: &[impl AsRef<str>]) -> Vec<String> {
    let output = solve(problem, variant, &input_of(instances));
    let lines: Vec<String> = output.lines().map(String::from).collect();
    assert_eq!(lines.len(), instances.len(), "{problem}/{variant}");
    lines
}

fn numbers(problem: &str, variant: &str, instances: &[impl AsRef<str>]) -> Vec<i64> {
    let lines = answers(problem, variant, instances);
    lines.iter().map(|line| line.parse().unwrap()).collect()
}

fn spaced(values: &[usize]) -> String {
    let words: Vec<String> = values.iter().map(usize::to_string).collect();
    words.join(" ")
}

/// Every sorted mahjong hand of `size` tiles, none above `highest`.
fn mahjong_hands(size: usize, highest: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    if size > 4 * highest {
        return Vec::new();
    }
    let mut hands = Vec::new();
    for copies in 0..=size.min(4) {
        for mut hand in mahjong_hands(size - copies, highest - 1) {
            hand.resize(size, highest);
            hands.push(hand);
        }
    }
    hands
}

const MAHJONG_VARIANTS: [&str; 3] = ["backtrack", "counts", "table"];

#[test]
fn mahjong_examples() {
    let hands = ["1 1 1 2 2 2 5 5 5 6 6 6 9", "1 1 1 1 2 2 3 3 5 6 7 8 9"];
    for variant in MAHJONG_VARIANTS {
        assert_eq!(answers("mahjong", variant, &hands), ["9", "4 7"], "{variant}");
    }
}

#[test]
fn mahjong_totals_over_every_hand() {
    let hands = mahjong_hands(13, 9);
    assert_eq!(hands.len(), 93_600);
    assert_eq!(mahjong_hands(14, 9).len(), 118_800);
    let instances: Vec<String> = hands.iter().map(|hand| spaced(hand)).collect();
    for variant in MAHJONG_VARIANTS {
        let mut histogram = [0; 10];
        let mut winning_hands = HashSet::new();
        for (hand, line) in hands.iter().zip(answers("mahjong", variant, &instances)) {
            let tiles = line.split(' ').map(|tile| tile.parse().unwrap());
            let tiles: Vec<usize> = tiles.filter(|&tile| tile != 0).collect();
            histogram[tiles.len()] += 1;
            for tile in tiles {
                let mut full = [hand.as_slice(), &[tile]].concat();
                full.sort_unstable();
                winning_hands.insert(full);
            }
        }
        let expected = [53_530, 14_067, 14_493, 6_739, 2_948, 1_335, 392, 79, 16, 1];
        assert_eq!(histogram, expected, "{variant}");
        assert_eq!(winning_hands.len(), 13_259, "{variant}");
    }
}

#[test]
fn guess_number_costs() {
    let instances: Vec<String> = (1..=1_000).map(|n| n.to_string()).collect();
    for variant in ["cubic", "quadratic"] {
        let costs = numbers("guess-number", variant, &instances);
        assert_eq!(costs[..12], [0, 1, 2, 4, 6, 8, 10, 12, 14, 16, 18, 21], "{variant}");
        assert_eq!([costs[99], costs[199], costs[999]], [400, 952, 6_753], "{variant}");
        assert_eq!(costs[..100].iter().sum::<i64>(), 17_575, "{variant}");
    }
    assert_eq!(numbers("guess-number", "quadratic", &["5000"]), [43_987]);
}

const ORBS_EXAMPLES: [&str; 5] = [
    "3 6/OXOXXO/XXXXXO/XXXXOX",
    "3 6/OXOXXO/XXXXXO/XXOXOX",
    "3 6/OXOXXX/XOXXXO/XXXOOX",
    "5 6/XXXXXO/OXXXXX/OXXXXO/XXOXOX/XOXXXO",
    "3 9/OOOOXXXXX/XXXOOXXXX/XXXXOOOOO",
];
const ORBS_LEFT: [i64; 5] = [2, 1, 3, 2, 1];

#[test]
fn orbs_examples() {
    for variant in ["union-find", "flood"] {
        assert_eq!(numbers("orbs", variant, &ORBS_EXAMPLES), ORBS_LEFT, "{variant}");
    }
    assert_eq!(numbers("orbs", "greedy", &ORBS_EXAMPLES), [2, 1, 3, 2, 2]);
}

#[test]
fn greedy_cuts_a_bridge_in_any_reading_order() {
    let boards = [
        "3 9/XXXOOXXXX/OOOOXXXXX/XXXXOOOOO",
        "3 9/XXXXOOOOO/OOOOXXXXX/XXXOOXXXX",
        "3 9/XXXXXOOOO/XXXXOOXXX/OOOOOXXXX",
        // The counterexample in the solver's own comment.
        "4 4/OXXO/OOOX/XXXO/XXXO",
    ];
    assert_eq!(numbers("orbs", "greedy", &boards), [2; 4]);
    assert_eq!(numbers("orbs", "union-find", &boards), [1; 4]);
}

#[test]
fn orbs_plan_examples() {
    for (board, left) in ORBS_EXAMPLES.into_iter().zip(ORBS_LEFT) {
        let plan = solve("orbs-plan", "spanning-tree", &input_of(&[board]));
        let moves: i64 = plan.lines().next().unwrap().parse().unwrap();
        assert_eq!(board.matches('O').count() as i64 - moves, left, "{board}");
    }
}

fn boxes_instance(volumes: &[usize]) -> String {
    format!("{}/{}", volumes.len(), spaced(volumes))
}

fn orders(boxes: usize) -> Vec<Vec<usize>> {
    if boxes == 0 {
        return vec![Vec::new()];
    }
    let with_largest = |order: Vec<usize>| {
        (0..boxes).map(move |slot| [&order[..slot], &[boxes], &order[slot..]].concat())
    };
    orders(boxes - 1).into_iter().flat_map(with_largest).collect()
}

#[test]
fn boxes_examples() {
    let examples = ["3/2 1 3", "2/7 8", "2/10000 1000", "3/97 96 95", "1/5"];
    let descending = [3, 4, 5, 6, 7].map(|n| boxes_instance(&[7, 6, 5, 4, 3, 2, 1][..n]));
    for variant in ["bfs-table", "bidirectional"] {
        assert_eq!(numbers("boxes", variant, &examples), [4, 0, -1, 20, 0], "{variant}");
        assert_eq!(numbers("boxes", variant, &descending), [20, 22, 32, 42, 56], "{variant}");
    }
}

#[test]
fn boxes_totals_over_every_order() {
    let totals = [60, 298, 2_062, 16_846, 154_786];
    // A search for each order of seven boxes would take over a minute.
    for (variant, most) in [("bfs-table", 7), ("bidirectional", 6)] {
        for (n, total) in (3..=most).zip(totals) {
            let instances: Vec<_> = orders(n).iter().map(|row| boxes_instance(row)).collect();
            let moves = numbers("boxes", variant, &instances);
            assert!(!moves.contains(&-1), "{variant}, n = {n}");
            assert_eq!(moves.iter().sum::<i64>(), total, "{variant}, n = {n}");
        }
    }
}

#[test]
fn blackjack_examples() {
    let hands = ["296J", "85", "A37", "475A", "478A", "2479A", "567A"];
    for variant in ["subsets", "bitset"] {
        let totals = numbers("blackjack", variant, &hands);
        assert_eq!(totals, [21, 13, 21, 20, 20, 21, 19], "{variant}");
    }
    let totals = numbers("blackjack", "ace-high", &hands);
    assert_eq!(totals, [21, 13, 21, 20, 19, 20, 18]);
}

#[test]
fn ace_high_is_wrong_on_eleven_hands() {
    let hand = |bits: u32| -> String {
        let cards = "23456789JQKA".char_indices();
        cards.filter_map(|(index, card)| (bits & (1 << index) != 0).then_some(card)).collect()
    };
    let hands: Vec<String> = (1..=4_095).map(hand).collect();
    let right = numbers("blackjack", "subsets", &hands);
    assert_eq!(numbers("blackjack", "bitset", &hands), right);
    let flawed = numbers("blackjack", "ace-high", &hands);
    assert_eq!(right.iter().zip(&flawed).filter(|(right, flawed)| right != flawed).count(), 11);
}

/// The stored answers come from one variant, so the others confirm them.
#[test]
fn other_variants_agree_with_the_stored_answers() {
    let too_slow = ["cubic", "bidirectional"];
    for (problem, variant) in [
        ("mahjong", "backtrack"),
        ("mahjong", "table"),
        ("guess-number", "cubic"),
        ("orbs", "flood"),
        ("boxes", "bidirectional"),
        ("blackjack", "subsets"),
    ] {
        for case in stored_cases(problem) {
            if case.name != "largest" || !too_slow.contains(&variant) {
                let agrees = solve(problem, variant, &case.input) == case.answer;
                assert!(agrees, "{problem}/{variant} differs on {}", case.name);
            }
        }
    }
}

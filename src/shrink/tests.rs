//! Planted bugs. Each reads its input strictly and panics on an invalid one, which the shrinker is
//! not told of. `cargo test planted -- --nocapture` prints the sizes.

use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;
use proptest::prelude::*;

use super::{Oracle, shrink};
use crate::testing::seeded;

struct Bug {
    name: &'static str,
    generate: fn(&mut Rng) -> String,
    shows: fn(&mut Input) -> bool,
    most_tokens: usize,
}

struct Input(VecDeque<String>);

impl Input {
    fn word(&mut self) -> String {
        self.0.pop_front().expect("a token is missing")
    }

    fn int(&mut self, least: i64, most: i64) -> i64 {
        Some(self.word().parse().unwrap())
            .filter(|it| (least..=most).contains(it))
            .expect("a number is out of range")
    }

    fn ints(&mut self, count: i64, least: i64, most: i64) -> Vec<i64> {
        (0..count).map(|_| self.int(least, most)).collect()
    }

    fn array(&mut self, least: i64, most: i64) -> Vec<i64> {
        let count = self.int(1, 1000);
        self.ints(count, least, most)
    }

    fn grid(&mut self) -> Vec<Vec<u8>> {
        let (height, width) = (self.int(1, 99), self.int(1, 99));
        let rows = Vec::from_iter((0..height).map(|_| self.word().into_bytes()));
        assert!(rows.iter().all(|it| it.len() as i64 == width));
        rows
    }

    /// Of a simple, connected graph: each vertex's neighbours, counting from 0.
    fn graph(
        &mut self,
        vertices: i64,
        edges: i64,
        base: i64,
        has_weights: bool,
    ) -> Vec<Vec<usize>> {
        let mut graph = vec![Vec::new(); vertices as usize];
        for _ in 0..edges {
            let [a, b] = [(); 2].map(|()| (self.int(base, vertices - 1 + base) - base) as usize);
            has_weights.then(|| self.int(1, 1000));
            assert!(a != b && !graph[a].contains(&b));
            graph[a].push(b);
            graph[b].push(a);
        }
        assert!(!depths(&graph).contains(&usize::MAX));
        graph
    }
}

fn depths(graph: &[Vec<usize>]) -> Vec<usize> {
    let (mut depths, mut queue) = (vec![usize::MAX; graph.len()], VecDeque::from([(0, 0)]));
    while let Some((vertex, depth)) = queue.pop_front() {
        if depths[vertex] == usize::MAX {
            depths[vertex] = depth;
            queue.extend(graph[vertex].iter().map(|&it| (it, depth + 1)));
        }
    }
    depths
}

fn spaced(numbers: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(numbers.into_iter().map(|it| it.to_string())).join(" ") + "\n"
}

fn array(rng: &mut Rng, count: i64, least: i64, most: i64) -> String {
    spaced([count]) + &spaced((0..count).map(|_| rng.i64(least..=most)))
}

fn word(rng: &mut Rng, length: usize, letters: &str) -> String {
    (0..length)
        .map(|_| rng.choice(letters.chars().collect::<Vec<_>>()).unwrap())
        .collect::<String>()
        + "\n"
}

fn grid(rng: &mut Rng, letters: &str) -> String {
    let (height, width) = (rng.i64(5..=15), rng.usize(5..=15));
    spaced([height, width as i64])
        + &String::from_iter((0..height).map(|_| word(rng, width, letters)))
}

/// Of a connected graph with its vertices shuffled.
fn edges(rng: &mut Rng, vertices: i64, extra: i64, base: i64, has_weights: bool) -> String {
    let mut pairs = BTreeSet::from_iter((1..vertices).map(|it| (rng.i64(0..it), it)));
    while (pairs.len() as i64) < vertices - 1 + extra {
        let end = rng.i64(1..vertices);
        pairs.insert((rng.i64(0..end), end));
    }
    let (mut names, mut pairs) = (Vec::from_iter(base..vertices + base), Vec::from_iter(pairs));
    rng.shuffle(&mut names);
    rng.shuffle(&mut pairs);
    let line = |(a, b): (i64, i64)| {
        spaced(
            [names[a as usize], names[b as usize]]
                .into_iter()
                .chain(has_weights.then(|| rng.i64(1..=1000))),
        )
    };
    pairs.into_iter().map(line).collect()
}

fn instances(rng: &mut Rng, one: fn(&mut Rng) -> String) -> String {
    let count = rng.i64(3..=10);
    spaced([count]) + &String::from_iter((0..count).map(|_| one(rng)))
}

fn any_instance(input: &mut Input, one: fn(&mut Input) -> bool) -> bool {
    (0..input.int(1, 10)).filter(|_| one(input)).count() > 0
}

fn tree(rng: &mut Rng) -> String {
    let vertices = rng.i64(20..=60);
    spaced([vertices]) + &edges(rng, vertices, 0, 1, false)
}

fn read_tree(input: &mut Input) -> Vec<Vec<usize>> {
    let vertices = input.int(1, 60);
    input.graph(vertices, vertices - 1, 1, false)
}

fn graph(rng: &mut Rng, base: i64, has_weights: bool) -> String {
    let (vertices, extra) = (rng.i64(10..=30), rng.i64(5..=30));
    spaced([vertices, vertices - 1 + extra]) + &edges(rng, vertices, extra, base, has_weights)
}

fn read_graph(input: &mut Input, base: i64, has_weights: bool) -> Vec<Vec<usize>> {
    let (vertices, edges) = (input.int(1, 30), input.int(0, 99));
    input.graph(vertices, edges, base, has_weights)
}

const ARRAYS: [Bug; 7] = [
    Bug {
        name: "array: a sum overflows 32 bits",
        generate: |rng| array(rng, 200, 1, 1_000_000_000),
        shows: |input| input.array(1, 1_000_000_000).iter().sum::<i64>() > i32::MAX.into(),
        most_tokens: 4,
    },
    Bug {
        name: "array: a maximum starts at 0",
        generate: |rng| {
            let count = rng.i64(5..=9);
            array(rng, count, -100, 60)
        },
        shows: |input| input.array(-100, 60).iter().all(|&it| it < 0),
        most_tokens: 2,
    },
    Bug {
        name: "array: a sorted list has a value three times",
        generate: |rng| {
            let mut values = Vec::from_iter((0..rng.i64(30..=80)).map(|_| rng.i64(1..=300)));
            values.sort_unstable();
            spaced([values.len() as i64]) + &spaced(values)
        },
        shows: |input| {
            let values = input.array(1, 300);
            assert!(values.is_sorted());
            values.windows(3).any(|it| it[0] == it[2])
        },
        most_tokens: 4,
    },
    Bug {
        name: "array: a permutation falls three times in a row",
        generate: |rng| {
            let mut values = Vec::from_iter(1..=rng.i64(30..=60));
            rng.shuffle(&mut values);
            spaced([values.len() as i64]) + &spaced(values)
        },
        shows: |input| {
            let values = input.array(1, 60);
            assert!(BTreeSet::from_iter(values.clone()).into_iter().eq(1..=values.len() as i64));
            values.windows(4).any(|it| it.is_sorted_by(|a, b| a > b))
        },
        most_tokens: 5,
    },
    Bug {
        name: "array: a window of k holds equal ends",
        generate: |rng| spaced([100, rng.i64(2..=20)]) + &spaced((0..100).map(|_| rng.i64(0..500))),
        shows: |input| {
            let count = input.int(1, 100);
            let width = input.int(2, count) as usize;
            input.ints(count, 0, 500).windows(width).any(|it| it[0] == it[width - 1])
        },
        most_tokens: 4,
    },
    Bug {
        name: "array: a query after an update in its range",
        generate: |rng| {
            let (count, queries) = (rng.i64(10..=40), rng.i64(10..=40));
            let values = spaced((0..count).map(|_| rng.i64(1..=1000)));
            let query = |_| match (rng.bool(), rng.i64(1..=count)) {
                (true, at) => spaced([1, at, rng.i64(1..=1000)]),
                (false, at) => spaced([2, at, rng.i64(at..=count)]),
            };
            spaced([count, queries]) + &values + &String::from_iter((0..queries).map(query))
        },
        shows: |input| {
            let (count, queries, mut updated) = (input.int(1, 40), input.int(1, 40), Vec::new());
            input.ints(count, 1, 1000);
            let mut is_hit = false;
            for _ in 0..queries {
                match (input.int(1, 2), input.int(1, count)) {
                    (1, at) => updated.push((at, input.int(1, 1000))),
                    (_, from) => {
                        let to = input.int(from, count);
                        is_hit |= updated.iter().any(|it| from < it.0 && it.0 < to);
                    }
                }
            }
            is_hit
        },
        most_tokens: 11,
    },
    Bug {
        name: "array: one interval lies inside another",
        generate: |rng| {
            let count = rng.i64(20..=50);
            spaced([count])
                + &String::from_iter((0..count).map(|_| {
                    let from = rng.i64(0..1_000_000);
                    spaced([from, rng.i64(from..=1_000_000)])
                }))
        },
        shows: |input| {
            let spans = Vec::from_iter((0..input.int(1, 50)).map(|_| {
                let from = input.int(0, 1_000_000);
                (from, input.int(from, 1_000_000))
            }));
            spans.iter().any(|a| spans.iter().any(|b| a.0 < b.0 && b.1 < a.1))
        },
        most_tokens: 5,
    },
];

const STRINGS_AND_GRIDS: [Bug; 6] = [
    Bug {
        name: "string: matches overlap",
        generate: |rng| word(rng, 150, "abc"),
        shows: |input| input.word().contains("ababa"),
        most_tokens: 1,
    },
    Bug {
        name: "string: a run of five bits, with the length given",
        generate: |rng| {
            let length = rng.usize(40..=90);
            spaced([length as i64]) + &word(rng, length, "01")
        },
        shows: |input| {
            let (length, bits) = (input.int(1, 90), input.word());
            assert!(bits.len() as i64 == length && bits.bytes().all(|it| b"01".contains(&it)));
            bits.contains("11111")
        },
        most_tokens: 2,
    },
    Bug {
        name: "string: brackets nest four deep",
        generate: |rng| {
            (0..30).fold(String::new(), |mut text, _| {
                text.insert_str(rng.usize(0..=text.len()), "()");
                text
            }) + "\n"
        },
        shows: |input| {
            let depths = Vec::from_iter(input.word().chars().scan(0, |depth, it| {
                *depth += if it == '(' { 1 } else { -1 };
                Some(*depth)
            }));
            assert!(depths.iter().all(|&it| it >= 0) && depths.last() == Some(&0));
            depths.contains(&4)
        },
        most_tokens: 1,
    },
    Bug {
        name: "grid: walls touch only at a corner",
        generate: |rng| grid(rng, "...#"),
        shows: |input| {
            input.grid().windows(2).any(|rows| {
                rows[0].windows(2).zip(rows[1].windows(2)).any(|it| it == (b"#.", b".#"))
            })
        },
        most_tokens: 4,
    },
    Bug {
        name: "grid: the goal is above and left of the start",
        generate: |rng| {
            let mut text = grid(rng, "...#");
            for mark in ["S", "G"] {
                let at =
                    rng.choice(Vec::from_iter(text.match_indices('.').map(|it| it.0))).unwrap();
                text.replace_range(at..=at, mark);
            }
            text
        },
        shows: |input| {
            let rows = input.grid();
            let [start, goal] = [b'S', b'G'].map(|mark| {
                assert_eq!(rows.concat().iter().filter(|&&it| it == mark).count(), 1);
                rows.iter()
                    .enumerate()
                    .find_map(|(row, it)| Some((row, it.iter().position(|&it| it == mark)?)))
                    .unwrap()
            });
            goal.0 < start.0 && goal.1 < start.1
        },
        most_tokens: 4,
    },
    Bug {
        name: "grid: a column of numbers overflows",
        generate: |rng| {
            let (height, width) = (rng.i64(8..=20), rng.i64(8..=20));
            spaced([height, width])
                + &String::from_iter(
                    (0..height).map(|_| spaced((0..width).map(|_| rng.i64(0..=30_000)))),
                )
        },
        shows: |input| {
            let (height, width) = (input.int(1, 20), input.int(1, 20));
            let cells = input.ints(height * width, 0, 30_000);
            (0..width as usize).any(|column| {
                cells.iter().skip(column).step_by(width as usize).sum::<i64>() > 65_535
            })
        },
        most_tokens: 5,
    },
];

const GRAPHS_AND_INSTANCES: [Bug; 8] = [
    Bug {
        name: "tree: a vertex has four neighbours",
        generate: tree,
        shows: |input| read_tree(input).iter().any(|it| it.len() >= 4),
        most_tokens: 9,
    },
    Bug {
        name: "tree: four levels, from a list of parents",
        generate: |rng| {
            let count = rng.i64(20..=60);
            spaced([count]) + &spaced((1..count).map(|it| rng.i64(1..=it)))
        },
        shows: |input| {
            let mut depths = vec![0];
            (1..input.int(1, 60))
                .for_each(|vertex| depths.push(depths[input.int(1, vertex) as usize - 1] + 1));
            depths.contains(&3)
        },
        most_tokens: 4,
    },
    Bug {
        name: "tree: equal colours meet",
        generate: |rng| {
            let count = rng.i64(20..=60);
            array(rng, count, 100, 140) + &edges(rng, count, 0, 1, false)
        },
        shows: |input| {
            let colours = input.array(1, 140);
            let graph = input.graph(colours.len() as i64, colours.len() as i64 - 1, 1, false);
            graph
                .iter()
                .enumerate()
                .any(|(at, others)| others.iter().any(|&it| colours[it] == colours[at]))
        },
        most_tokens: 5,
    },
    Bug {
        name: "graph: a cycle of odd length",
        generate: |rng| graph(rng, 1, false),
        shows: |input| {
            let graph = read_graph(input, 1, false);
            let depths = depths(&graph);
            graph
                .iter()
                .enumerate()
                .any(|(at, others)| others.iter().any(|&it| depths[it] == depths[at]))
        },
        most_tokens: 14,
    },
    Bug {
        name: "graph: a vertex three weighted edges away, from 0",
        generate: |rng| graph(rng, 0, true),
        shows: |input| depths(&read_graph(input, 0, true)).contains(&3),
        most_tokens: 17,
    },
    Bug {
        name: "instances: state is left from a longer array",
        generate: |rng| {
            instances(rng, |rng| {
                let count = rng.i64(1..=20);
                array(rng, count, 1, 1000)
            })
        },
        shows: |input| {
            Vec::from_iter((0..input.int(1, 10)).map(|_| input.array(1, 1000).len()))
                .windows(2)
                .any(|it| it[0] > it[1])
        },
        most_tokens: 9,
    },
    Bug {
        name: "instances: a tree is five levels deep",
        generate: |rng| instances(rng, tree),
        shows: |input| any_instance(input, |it| depths(&read_tree(it)).contains(&4)),
        most_tokens: 14,
    },
    Bug {
        name: "instances: a grid has a full row",
        generate: |rng| instances(rng, |rng| grid(rng, ".#")),
        shows: |input| {
            any_instance(input, |it| {
                it.grid().iter().any(|row| row.len() > 2 && !row.contains(&b'.'))
            })
        },
        most_tokens: 6,
    },
];

struct Tester<F>(usize, F);

impl<F: FnMut(&str) -> bool> Oracle for Tester<F> {
    fn width(&self) -> usize {
        self.0
    }

    fn first_failing(&mut self, candidates: &[String]) -> Option<usize> {
        candidates.iter().position(|it| self.1(it))
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}

fn shrunk(bug: &Bug, first_seed: u64, width: usize) -> [String; 2] {
    let shows = |text: &str| {
        let mut input = Input(text.split_whitespace().map(String::from).collect());
        let shows = (bug.shows)(&mut input);
        assert!(input.0.is_empty(), "{}: too many tokens in\n{text}", bug.name);
        shows
    };
    let mut inputs = (first_seed..).map(|seed| (bug.generate)(&mut Rng::with_seed(seed)));
    let samples = Vec::from_iter(inputs.clone().take(40));
    let failing = inputs.find(|it| shows(it)).unwrap();
    let small = shrink(&failing, &samples, false, &mut Tester(width, shows)).expect(bug.name);
    assert!(shows(&small));
    [failing, small]
}

#[test]
fn planted_bugs_shrink_through_valid_inputs_only() {
    for bug in ARRAYS.iter().chain(&STRINGS_AND_GRIDS).chain(&GRAPHS_AND_INSTANCES) {
        let [before, after] = shrunk(bug, 1, 1);
        let tokens = |it: &str| it.split_whitespace().count();
        println!(
            "{}: {} tokens and {} bytes to {} and {}: {after:?}",
            bug.name,
            tokens(&before),
            before.len(),
            tokens(&after),
            after.len()
        );
        assert!(
            tokens(&after) <= bug.most_tokens && after.len() * 4 < before.len(),
            "{}",
            bug.name
        );
    }
}

#[test]
fn the_result_is_the_same_on_any_number_of_cores() {
    for bug in [&ARRAYS[0], &ARRAYS[5], &GRAPHS_AND_INSTANCES[3]] {
        assert_eq!(shrunk(bug, 100, 1), shrunk(bug, 100, 7));
    }
}

#[test]
fn counts_that_are_not_understood_are_left_to_a_validator() {
    let product = |seed| {
        let mut rng = Rng::with_seed(seed);
        let (height, width) = (rng.i64(3..=6), rng.i64(3..=6));
        spaced([height, width]) + &spaced((0..height * width).map(|_| rng.i64(10..99)))
    };
    let samples = Vec::from_iter((0..40).map(product));
    assert_eq!(shrink(&samples[0], &samples, false, &mut Tester(1, |_: &str| true)), None);
    let is_valid = |text: &str| {
        let numbers =
            Vec::from_iter(text.split_whitespace().map(|it| it.parse::<usize>().unwrap()));
        numbers.len() == 2 + numbers[0] * numbers[1]
    };
    let small = shrink(&samples[0], &samples, true, &mut Tester(1, is_valid)).unwrap();
    assert!(small.len() < samples[0].len() && is_valid(&small));
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_samples_shrink_to_no_more_tokens(
        samples in prop::collection::vec("((-?[0-4]|-?9223372036854775807|[aé(]{1,3}|1\\.50|) ?\n?){0,14}", 1..5),
        is_validated: bool,
        mask in 0..4u8,
    ) {
        let fails = |text: &str| blake3::hash(text.as_bytes()).as_bytes()[0] & mask == 0;
        let small = shrink(&samples[0], &samples, is_validated, &mut Tester(2, fails));
        prop_assert!(small.is_none_or(|it| it.split_whitespace().count() <= samples[0].split_whitespace().count()));
    }
}

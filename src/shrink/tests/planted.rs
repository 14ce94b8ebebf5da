//! Bugs, each as a generator and a test of whether an input shows it.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::inputs::*;

pub struct Bug {
    pub name: &'static str,
    pub generate: fn(&mut Rng) -> String,
    pub shows: fn(&mut Input) -> bool,
    pub max_tokens: usize,
}

pub const ARRAYS: [Bug; 7] = [
    Bug {
        name: "array: a sum overflows 32 bits",
        generate: |rng| array(rng, 200, 1, 1_000_000_000),
        shows: |input| input.array(1, 1_000_000_000).iter().sum::<i64>() > i32::MAX.into(),
        max_tokens: 4,
    },
    Bug {
        name: "array: a maximum starts at 0",
        generate: |rng| {
            let count = rng.i64(5..=9);
            array(rng, count, -100, 60)
        },
        shows: |input| input.array(-100, 60).iter().all(|&value| value < 0),
        max_tokens: 2,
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
            values.windows(3).any(|three| three[0] == three[2])
        },
        max_tokens: 4,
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
            values.windows(4).any(|four| four.is_sorted_by(|a, b| a > b))
        },
        max_tokens: 5,
    },
    Bug {
        name: "array: a window of k holds equal ends",
        generate: |rng| spaced([100, rng.i64(2..=20)]) + &spaced((0..100).map(|_| rng.i64(0..500))),
        shows: |input| {
            let count = input.int(1, 100);
            let width = input.int(2, count) as usize;
            input.ints(count, 0, 500).windows(width).any(|window| window[0] == window[width - 1])
        },
        max_tokens: 4,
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
            let (count, queries) = (input.int(1, 40), input.int(1, 40));
            let mut updated = Vec::new();
            input.ints(count, 1, 1000);
            let mut is_hit = false;
            for _ in 0..queries {
                match (input.int(1, 2), input.int(1, count)) {
                    (1, at) => updated.push((at, input.int(1, 1000))),
                    (_, from) => {
                        let to = input.int(from, count);
                        is_hit |= updated.iter().any(|&(at, _)| from < at && at < to);
                    }
                }
            }
            is_hit
        },
        max_tokens: 11,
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
                from..input.int(from, 1_000_000)
            }));
            spans.iter().any(|a| spans.iter().any(|b| a.start < b.start && b.end < a.end))
        },
        max_tokens: 5,
    },
];

pub const STRINGS_AND_GRIDS: [Bug; 7] = [
    Bug {
        name: "string: a query's ends are equal, with no length given",
        generate: |rng| {
            let (length, queries) = (rng.i64(10..=30), rng.i64(1..=10));
            let text = word(rng, length as usize, "abc");
            let query = |_| {
                let from = rng.i64(1..=length);
                spaced([from, rng.i64(from..=length)])
            };
            text + &spaced([queries]) + &String::from_iter((0..queries).map(query))
        },
        shows: |input| {
            let (text, queries) = (input.word().into_bytes(), input.int(1, 10));
            let ends = (0..queries).map(|_| {
                let from = input.int(1, text.len() as i64);
                (from, input.int(from, text.len() as i64))
            });
            ends.filter(|&(from, to)| from < to && text[from as usize - 1] == text[to as usize - 1])
                .count()
                > 0
        },
        max_tokens: 4,
    },
    Bug {
        name: "string: matches overlap",
        generate: |rng| word(rng, 150, "abc"),
        shows: |input| input.word().contains("ababa"),
        max_tokens: 1,
    },
    Bug {
        name: "string: a run of five bits, with the length given",
        generate: |rng| {
            let length = rng.usize(40..=90);
            spaced([length as i64]) + &word(rng, length, "01")
        },
        shows: |input| {
            let (length, bits) = (input.int(1, 90), input.word());
            assert!(bits.len() as i64 == length && bits.bytes().all(|bit| b"01".contains(&bit)));
            bits.contains("11111")
        },
        max_tokens: 2,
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
            let depths = Vec::from_iter(input.word().chars().scan(0, |depth, bracket| {
                *depth += if bracket == '(' { 1 } else { -1 };
                Some(*depth)
            }));
            assert!(depths.iter().all(|&depth| depth >= 0) && depths.last() == Some(&0));
            depths.contains(&4)
        },
        max_tokens: 1,
    },
    Bug {
        name: "grid: walls touch only at a corner",
        generate: |rng| grid(rng, "...#"),
        shows: |input| {
            input.grid().windows(2).any(|rows| {
                rows[0].windows(2).zip(rows[1].windows(2)).any(|square| square == (b"#.", b".#"))
            })
        },
        max_tokens: 4,
    },
    Bug {
        name: "grid: the goal is above and left of the start",
        generate: |rng| {
            let mut text = grid(rng, "...#");
            for letter in ["S", "G"] {
                let (at, _) = rng.choice(Vec::from_iter(text.match_indices('.'))).unwrap();
                text.replace_range(at..=at, letter);
            }
            text
        },
        shows: |input| {
            let rows = input.grid();
            let (cells, width) = (rows.concat(), rows[0].len());
            let [start, goal] = [b'S', b'G'].map(|letter| {
                assert_eq!(cells.iter().filter(|&&cell| cell == letter).count(), 1);
                cells.iter().position(|&cell| cell == letter).unwrap()
            });
            goal / width < start / width && goal % width < start % width
        },
        max_tokens: 4,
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
        max_tokens: 5,
    },
];

pub const GRAPHS_AND_INSTANCES: [Bug; 10] = [
    Bug {
        name: "graph: two ends that follow the edges are neighbours",
        generate: |rng| {
            let (vertices, extra) = (rng.i64(8..=15), rng.i64(1..=15));
            let from = rng.i64(1..vertices);
            spaced([vertices, vertices - 1 + extra])
                + &edges(rng, vertices, extra, 1, true)
                + &spaced([from, rng.i64(from + 1..=vertices)])
        },
        shows: |input| {
            let graph = read_graph(input, 1, true);
            let from = input.int(1, graph.len() as i64);
            graph[from as usize - 1]
                .contains(&(input.int(from + 1, graph.len() as i64) as usize - 1))
        },
        max_tokens: 7,
    },
    Bug {
        name: "graph: three neighbours, with twice as many edges as vertices",
        generate: |rng| spaced([20, 40]) + &edges(rng, 20, 21, 1, false),
        shows: |input| read_graph(input, 1, false).iter().any(|neighbours| neighbours.len() >= 3),
        max_tokens: 8,
    },
    Bug {
        name: "tree: a vertex has four neighbours",
        generate: tree,
        shows: |input| read_tree(input).iter().any(|neighbours| neighbours.len() >= 4),
        max_tokens: 9,
    },
    Bug {
        name: "tree: four levels, from a list of parents",
        generate: |rng| {
            let count = rng.i64(20..=60);
            spaced([count]) + &spaced((1..count).map(|vertex| rng.i64(1..=vertex)))
        },
        shows: |input| {
            let mut depths = vec![0];
            for vertex in 1..input.int(1, 60) {
                depths.push(depths[input.int(1, vertex) as usize - 1] + 1);
            }
            depths.contains(&3)
        },
        max_tokens: 4,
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
            (0..graph.len()).any(|from| graph[from].iter().any(|&to| colours[from] == colours[to]))
        },
        max_tokens: 5,
    },
    Bug {
        name: "graph: a cycle of odd length",
        generate: |rng| graph(rng, 1, false),
        shows: |input| {
            let graph = read_graph(input, 1, false);
            let depths = depths(&graph);
            (0..graph.len()).any(|from| graph[from].iter().any(|&to| depths[from] == depths[to]))
        },
        max_tokens: 8,
    },
    Bug {
        name: "graph: a vertex three weighted edges away, from 0",
        generate: |rng| graph(rng, 0, true),
        shows: |input| depths(&read_graph(input, 0, true)).contains(&3),
        max_tokens: 11,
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
            !Vec::from_iter((0..input.int(1, 10)).map(|_| input.array(1, 1000).len())).is_sorted()
        },
        max_tokens: 6,
    },
    Bug {
        name: "instances: a tree is five levels deep",
        generate: |rng| instances(rng, tree),
        shows: |input| any_instance(input, |input| depths(&read_tree(input)).contains(&4)),
        max_tokens: 10,
    },
    Bug {
        name: "instances: a grid has a full row",
        generate: |rng| instances(rng, |rng| grid(rng, ".#")),
        shows: |input| {
            any_instance(input, |input| {
                input.grid().iter().any(|row| row.len() > 2 && !row.contains(&b'.'))
            })
        },
        max_tokens: 4,
    },
];

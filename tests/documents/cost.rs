//! Memory of `update`, and growth of edit loops. Allocated bytes stand in for time.

use allocation_counter::measure;
use triform::document::{Document, Syntax};
use triform::lax::{self, Lax};
use triform::pgex::{self, Pgex};
use triform::veado::Properties;

use crate::types;

types! {
    struct Level { blocks: Vec<Block> }
    struct Block { id: usize, x: i64, hidden: bool }
}

fn create_level(count: usize) -> Level {
    Level {
        blocks: (0..count)
            .map(|index| Block {
                id: index % 700,
                x: 32 * index as i64 - 200_000,
                hidden: index % 3 == 0,
            })
            .collect(),
    }
}

#[test]
fn limits_peak_memory_of_update() {
    fn assert_limited<S: Syntax>(print: fn(&Level) -> String) {
        let edits: [fn(&mut Vec<Block>); 4] = [
            |blocks| blocks[7].id += 1000,
            |blocks| blocks.iter_mut().step_by(500).for_each(|block| block.x += 1),
            |blocks| blocks.insert(100, Block { id: 1, x: 1, hidden: true }),
            |blocks| _ = blocks.remove(3000),
        ];
        for edit in edits {
            let mut level = create_level(4500);
            let text = print(&level);
            let mut document = Document::<S>::parse(&text).unwrap();
            edit(&mut level.blocks);
            let peak = measure(|| document.update(&level).unwrap()).bytes_max as usize;
            assert!(peak <= 6 * text.len(), "{peak} bytes for {}", text.len());
            assert!(document.to_string() == print(&level));
        }
    }
    assert_limited::<Pgex>(|level| pgex::to_string(level).unwrap());
    assert_limited::<Lax>(|level| lax::to_string(level).unwrap());
}

#[test]
fn rejects_ambiguous_removal_from_long_list() {
    let mut level = create_level(1000);
    level.blocks[900] = level.blocks[10].clone();
    let text = pgex::to_string(&level).unwrap().replacen("id:10;", "id:10;unknown:1;", 1);
    level.blocks.remove(900);
    assert!(pgex::Document::parse(&text).unwrap().update(&level).is_err());
}

#[test]
fn allocates_linearly_in_edit_loops() {
    fn join_lines(count: usize, line: fn(usize) -> String) -> String {
        (0..count).map(line).collect()
    }
    fn run_loop<S: Syntax>(text: String, count: usize, edit: fn(&mut Document<S>, usize)) {
        let mut document = Document::<S>::parse(&text).unwrap();
        (0..count).for_each(|index| edit(&mut document, index));
        assert!(document.to_string() != text);
    }
    fn create_section(count: usize) -> String {
        format!("N\n{}N_END\n", join_lines(count, |index| format!("x:{index};\n")))
    }
    fn create_rows(count: usize) -> String {
        format!("points \\\n{}", join_lines(count, |index| format!("  {index} 1\n")))
    }
    types! { struct Path { points: Vec<(usize, u8)> } }

    let loops: [fn(usize); 11] = [
        |count| {
            run_loop::<Pgex>("a:1;".into(), count, |d, index| {
                d.set(&format!("k{index}"), &2).unwrap()
            })
        },
        |count| {
            run_loop::<Lax>(String::new(), count, |d, index| {
                d.set(&format!("k{index}"), &1).unwrap()
            })
        },
        |count| {
            run_loop::<Lax>(join_lines(count, |_| "a\n  x 1\n".into()), count, |d, index| {
                d.set(&format!("a/{index}/x"), &2).unwrap()
            })
        },
        |count| {
            run_loop::<Lax>(
                join_lines(count, |index| format!("k{index} 1\n")),
                count,
                |d, index| _ = d.remove(&format!("k{index}")).unwrap(),
            )
        },
        |count| {
            run_loop::<Lax>(create_rows(count), count, |d, index| {
                d.set(&format!("points/{index}/1"), &2).unwrap()
            })
        },
        |count| {
            run_loop::<Lax>(create_rows(count), 1, |d, _| {
                let mut path: Path = d.read().unwrap();
                path.points.iter_mut().for_each(|point| point.1 = 2);
                d.update(&path).unwrap();
            })
        },
        |count| {
            run_loop::<Pgex>(create_section(count), count, |d, index| {
                d.set_text(&format!("N/{index}/y"), "2").unwrap()
            })
        },
        |count| {
            run_loop::<Pgex>(create_section(count), count / 2, |d, index| {
                _ = d.remove(&format!("N/{index}")).unwrap()
            })
        },
        |count| {
            run_loop::<Pgex>(create_section(1), count, |d, index| {
                d.set_text(&format!("N/k{index}"), "2").unwrap()
            })
        },
        |count| {
            run_loop::<Pgex>(format!("a:[{}0];", "0,".repeat(count)), count, |d, index| {
                d.set(&format!("a/{index}"), &2).unwrap()
            })
        },
        |count| {
            let mut properties = Properties::new();
            (0..count).for_each(|index| properties.set(&format!("m/k{index}"), &2).unwrap());
            (0..count).for_each(|index| _ = properties.remove(&format!("m/k{index}")).unwrap());
        },
    ];
    for (index, run) in loops.into_iter().enumerate() {
        let [small, large] = [150, 600].map(|count| measure(|| run(count)).bytes_total);
        assert!(large < 5 * small, "loop {index}: {small} bytes, then {large}");
    }
}

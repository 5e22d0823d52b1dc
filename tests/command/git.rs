//! Git in a scratch repository, with the configuration of `docs/git.md`.

use tempfile::TempDir;

use super::transcript;

struct Repository(TempDir);

impl Repository {
    /// Creates a repository whose branch `main` has one commit of the sample files.
    fn new() -> Self {
        let (_, setup) = include_str!("../../docs/git.md").split_once("```sh\n").unwrap();
        let repository = Self(transcript::copy_sample_files());
        repository.run(
            "git init -qb main && git config user.name a && git config user.email a@example.org",
        );
        repository.run(setup.split_once("```").unwrap().0);
        repository.run("git add . && git commit -qm base");
        repository
    }

    /// Returns the output of `command`, which must succeed.
    fn run(&self, command: &str) -> String {
        let output = transcript::run(command, self.0.path());
        assert!(!output.contains("[exit status"), "{command}\n{output}");
        output
    }

    /// Commits a `sed` script for `cave.lvlx` to the branch `other`, and another one to `main`.
    fn diverge(&self, our_script: &str, their_script: &str) {
        for (checkout, script) in [("-b other", their_script), ("main", our_script)] {
            self.run(&format!("git checkout -q {checkout} && sed '{script}' cave.lvlx > new"));
            self.run("mv new cave.lvlx && git commit -qam edit");
        }
    }
}

#[test]
fn describes_changes_in_git_diff() {
    let repository = Repository::new();
    repository.run(
        "triform set cave.lvlx /NPC/0/MG Hi && triform set book.laidout /imposition/paper/width 9",
    );
    repository.run("sed s/pixels/PIXELS/ stage.veadoscene > new && mv new stage.veadoscene");
    let expected = "diff a/book.laidout b/book.laidout\n\
        /imposition/paper/width: 8.5 -> 9\n\
        diff a/cave.lvlx b/cave.lvlx\n\
        NPC 0 (ID 151 at 64,536): message \"Mind the bats.\" -> \"Hi\"\n\
        diff a/stage.veadoscene b/stage.veadoscene\n\
        /8 (THMB): payload changed, 6 -> 6 bytes\n";
    assert_eq!(repository.run("git diff"), expected);
    let converted = repository.run("git diff --no-ext-diff stage.veadoscene");
    assert!(converted.contains("+    \"payload\": \"504958454c53\""), "{converted}");
}

#[test]
fn describes_added_deleted_and_renamed_files() {
    let repository = Repository::new();
    repository.run("git mv -- cave.lvlx '-a b.lvlx' && git rm -q book.laidout stage.veadoscene");
    repository.run("printf 'TILES\\nID:3;X:0;Y:32;\\nTILES_END\\n' > map.wldx && git add .");
    let output = repository.run("git diff --cached");
    for expected in [
        "diff a/cave.lvlx b/-a b.lvlx\ndiff ",
        "diff a/book.laidout /dev/null\n",
        "/8 (THMB): removed, 6 bytes\n",
        "diff /dev/null b/map.wldx\nTILES 0 (ID 3 at 0,32): added\n",
    ] {
        assert!(output.contains(expected), "{output}");
    }
}

#[test]
fn merges_neighbouring_records_and_fields() {
    let repository = Repository::new();
    repository.diverge("s/X:64/X:96/; s/X:320/X:352/", "s/the bats/the gap/; s/X:700/X:732/");
    repository.run("git merge -q --no-edit other");
    let merged =
        repository.run("triform get cave.lvlx '/NPC/*/X'; triform get cave.lvlx /NPC/0/MG");
    assert_eq!(merged, "/NPC/0/X\t96\n/NPC/1/X\t352\n/NPC/2/X\t732\nMind the gap.\n");
}

#[test]
fn shows_history_that_contains_conflict_markers() {
    let repository = Repository::new();
    repository.diverge("s/X:320/X:352/; s/X:64/X:96/", "s/X:320/X:384/");
    assert!(repository.run("! git merge other").contains("CONFLICT (content)"));
    let expected =
        "<<<<<<< ours\nID:1;X:352;Y:536;D:-1;\n=======\nID:1;X:384;Y:536;D:-1;\n>>>>>>> theirs\n";
    assert_eq!(repository.run("sed -n '/^<<</,/^>>>/p' cave.lvlx"), expected);
    assert!(repository.run("git diff --cached").contains("cave.lvlx"));

    repository.run("git commit -qam markers");
    let expected = "diff a/cave.lvlx b/cave.lvlx\n\
        unresolved conflicts: 0 -> 1\n\
        NPC 1 (ID 1 at 384,536): moved from 352,536 (second side of a conflict)\n";
    assert_eq!(repository.run("git diff HEAD^ HEAD"), expected);
    assert!(repository.run("git log -p --first-parent").contains("+<<<<<<< ours"));
    assert!(repository.run("git log -p --first-parent --ext-diff").contains(expected));
}

#[test]
fn falls_back_to_lines_for_unreadable_version() {
    let repository = Repository::new();
    repository.diverge("s/X:320/X:352/", "/^LAYERS_END/d");
    assert!(repository.run("git diff main other").contains("line 17: -LAYERS_END\n"));
    repository.run(
        "git merge -q --no-edit other && grep -q X:352 cave.lvlx && ! grep LAYERS_END cave.lvlx",
    );
}

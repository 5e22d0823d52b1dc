//! What a write preserves, where a transcript cannot show it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

fn create_set_command(file: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_triform"));
    command.arg("set").arg(file).args(["/a", "2"]);
    command
}

#[test]
fn keeps_extended_attributes() {
    let directory = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let file = directory.path().join("a.lax");
    fs::write(&file, "a 1\n").unwrap();
    if let Err(error) = xattr::set(&file, "user.origin", b"test") {
        return assert_eq!(error.kind(), std::io::ErrorKind::Unsupported);
    }
    assert!(create_set_command(&file).status().unwrap().success());
    assert_eq!(fs::read_to_string(&file).unwrap(), "a 2\n");
    assert_eq!(xattr::get(&file, "user.origin").unwrap().unwrap(), b"test");
}

#[test]
fn leaves_no_temporary_file_after_termination() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("a.lax");
    let count_files = || directory.path().read_dir().unwrap().count();
    let padding = format!("b {}\n", "x".repeat(4 << 20));
    // The signal must arrive while the temporary file exists, which can take several attempts.
    for _ in 0..100 {
        fs::write(&file, format!("a 1\n{padding}")).unwrap();
        let mut child = create_set_command(&file).spawn().unwrap();
        let mut shell = Command::new("sh");
        let script = r#"until [ -e "$1"/.triform* ] || [ -e "$1"/done ]; do :; done; [ -e "$1"/done ] || kill -TERM $2"#;
        let mut killer = shell
            .args(["-c", script, "sh"])
            .arg(directory.path())
            .arg(child.id().to_string())
            .spawn()
            .unwrap();
        // The child is reaped only after the killer has ended, so its id cannot be reused.
        while fs::read(&file).unwrap().starts_with(b"a 1") && killer.try_wait().unwrap().is_none() {
        }
        fs::write(directory.path().join("done"), "").unwrap();
        killer.wait().unwrap();
        let status = child.wait().unwrap();
        fs::remove_file(directory.path().join("done")).unwrap();
        assert_eq!(count_files(), 1);
        if status.signal().is_some() {
            return assert_eq!(fs::read_to_string(&file).unwrap(), format!("a 2\n{padding}"));
        }
    }
    panic!("no signal arrived during a write");
}

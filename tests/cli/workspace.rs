//! A temporary folder in which a test writes files and runs `judge`.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// The ends game with few cases and tight limits, as the problem `tiny`.
pub const TINY: &str = r#"format = 1
title = "Tiny"
[limits]
time = "1s"
memory = "64 MiB"
[function]
name = "predictTheWinner"
returns = "bool"
[[input]]
name = "nums"
type = "int[]"
length = [1, 8]
values = [0, 9]
[reference]
builtin = "ends-game-wins"
[[sample]]
input = { nums = [1, 5, 2] }
[[group]]
name = "all"
points = 10
generate = [{ input = { nums = [3, 3] } }, { input = { nums = [1, 9, 1] } }]
"#;

/// The body of a C `main` that solves `tiny` and no larger problem.
pub const TINY_IN_C: &str = r#"int n; scanf("%d", &n); puts(n == 2 ? "true" : "false");"#;
pub const TINY_IN_PYTHON: &str = "print(input() == '2')\n";

const NOBODY: u32 = 65534;

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A C program with the usual headers, and `body` as its `main`.
pub fn c_main(top: &str, body: &str) -> String {
    let headers = [
        "stdio", "stdlib", "string", "unistd", "signal", "pthread", "time", "fcntl", "sys/mman",
    ];
    let includes: String = headers
        .iter()
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    format!("#define _GNU_SOURCE\n{includes}{top}\nint main(void) {{ {body}\nreturn 0; }}\n")
}

/// Says that a test is skipped, past the test runner's capture. In CI nothing may be skipped.
pub fn skip(why: &str) {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    let _ = writeln!(
        std::io::stderr(),
        "SKIPPED {}: {why}",
        std::thread::current().name().unwrap_or("a test")
    );
}

pub fn have(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| which::which(tool).is_err());
    missing
        .inspect(|tool| skip(&format!("{tool} is not installed")))
        .is_none()
}

pub fn have_toolchain_for(file: impl AsRef<Path>) -> bool {
    have(&[
        match file
            .as_ref()
            .extension()
            .unwrap()
            .to_str()
            .unwrap()
            .to_lowercase()
            .as_str()
        {
            "c" => "gcc",
            "cpp" | "cc" | "cxx" => "g++",
            "rs" => "rustc",
            "java" => "javac",
            "py" => "python3",
            "go" => "go",
            _ => "node",
        },
    ])
}

pub const EVERY_TOOL: &[&str] = &["gcc", "g++", "rustc", "javac", "python3", "node", "go"];

pub fn zip(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        let options = zip::write::SimpleFileOptions::default();
        writer.start_file(name.as_ref(), options).unwrap();
        writer.write_all(content.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// Waits for something that another process does. The bound only keeps a failure from hanging.
pub fn eventually<T>(what: &str, mut found: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "never happened: {what}"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Another test's fork may hold open a file that this process writes, and then it cannot be executed.
fn copy_executable(from: &Path, to: &Path) {
    assert!(
        Command::new("install")
            .arg(from)
            .arg(to)
            .status()
            .unwrap()
            .success()
    );
}

fn remove_measurements(value: &mut Value) {
    const MEASURED: [&str; 6] = [
        "cpu_ms",
        "wall_ms",
        "memory_kib",
        "rerun",
        "mode",
        "memory_shared",
    ];
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_measurements),
        Value::Object(fields) => {
            fields.retain(|key, _| !MEASURED.contains(&key.as_str()));
            fields.values_mut().for_each(remove_measurements);
        }
        _ => {}
    }
}

pub struct Workspace {
    folder: tempfile::TempDir,
    binary: PathBuf,
    user: Option<u32>,
    environment: Vec<(String, std::ffi::OsString)>,
}

#[derive(Debug)]
pub struct Reply {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn new() -> Self {
        let mut workspace = Self {
            folder: tempfile::tempdir().unwrap(),
            binary: env!("CARGO_BIN_EXE_judge").into(),
            user: None,
            environment: Vec::new(),
        };
        workspace.set(
            "XDG_CACHE_HOME",
            Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"),
        );
        workspace.set("XDG_CONFIG_HOME", workspace.path("config"));
        workspace.set("XDG_STATE_HOME", workspace.path("state"));
        workspace.write("problems/tiny/problem.toml", TINY);
        workspace
    }

    pub fn with_own_cache() -> Self {
        let mut workspace = Self::new();
        workspace.set("XDG_CACHE_HOME", workspace.path("cache"));
        workspace
    }

    /// Runs another build of the judge.
    pub fn with_binary(self, binary: PathBuf) -> Self {
        Self { binary, ..self }
    }

    /// One for the user who runs the tests and, if that is root, one for an ordinary user.
    pub fn for_each_user() -> Vec<Self> {
        let mut workspaces = vec![Self::with_own_cache()];
        if rustix::process::geteuid().is_root() {
            let mut ordinary = Self::with_own_cache();
            copy_executable(&ordinary.binary, &ordinary.path("judge"));
            ordinary.binary = ordinary.path("judge");
            ordinary.user = Some(NOBODY);
            ordinary
                .set("HOME", ordinary.path("home"))
                .set("PATH", "/usr/bin:/bin");
            std::os::unix::fs::chown(ordinary.folder.path(), Some(NOBODY), Some(NOBODY)).unwrap();
            workspaces.push(ordinary);
        }
        workspaces
    }

    pub fn set(&mut self, name: &str, value: impl Into<std::ffi::OsString>) -> &mut Self {
        self.environment.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        for made in path
            .ancestors()
            .take_while(|made| *made != self.folder.path())
        {
            std::os::unix::fs::chown(made, self.user, self.user).unwrap();
        }
        path
    }

    pub fn write_script(&self, name: &str, body: &str) {
        let draft = self.write(&format!("{name}.draft"), format!("#!/bin/sh\n{body}\n"));
        copy_executable(&draft, &self.path(name));
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// A folder's `results.json`, without what differs between two gradings of the same class.
    pub fn read_results(&self, folder: &str) -> Value {
        let mut results = self.read_json(&format!("{folder}/results.json"));
        remove_measurements(&mut results);
        results
    }

    /// Any program, run here as this workspace's user.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.folder.path())
            .envs(self.environment.iter().cloned());
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(&self.binary);
        command.args(arguments);
        command
    }

    pub fn judge(&self, arguments: &[&str]) -> Reply {
        Reply::of(self.command(arguments).output().unwrap())
    }

    /// Writes a source and judges it on `tiny`.
    pub fn run(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source);
        self.judge(&["run", "tiny", name, "--json"]).json()
    }

    /// Writes a source and judges it on the one sample of `tiny`, whose answer is `false`.
    pub fn run_sample(&self, name: &str, source: impl AsRef<[u8]>) -> Value {
        self.write(name, source);
        self.judge(&["run", "tiny", name, "--json", "--samples"])
            .json()
    }

    /// The processes that work in this folder or below it, with their command lines.
    pub fn processes(&self) -> Vec<(i32, String)> {
        let inside = |entry: fs::DirEntry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            fs::read_link(entry.path().join("cwd"))
                .ok()
                .filter(|folder| folder.starts_with(self.folder.path()))?;
            Some((id, fs::read_to_string(entry.path().join("cmdline")).ok()?))
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(inside)
            .collect()
    }
}

impl Reply {
    pub fn of(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:#?}"))
    }

    /// Checks the exit code, and that each text is on one of the two streams.
    #[track_caller]
    pub fn expect(self, code: i32, texts: &[&str]) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no `{text}` in:\n{}\n{}",
                self.stdout,
                self.stderr
            );
        }
        self
    }
}

/// Checks a judgement's verdict, and that its message has `text` in it.
#[track_caller]
pub fn expect_verdict(judgement: &Value, verdict: &str, text: &str) {
    assert!(
        judgement["verdict"] == verdict && judgement["message"].as_str().unwrap().contains(text),
        "not {verdict} `{text}`: {judgement:#}"
    );
}

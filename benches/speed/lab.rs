//! A folder to measure in, with its own cache, and the ways of timing a command.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Lab(tempfile::TempDir);

impl Lab {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap())
            .and_then(|()| std::fs::write(path, content))
            .unwrap();
    }

    /// `line` is split at spaces. `judge` is the one just built.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let program = words.next().unwrap();
        let mut command = Command::new(if program == "judge" {
            env!("CARGO_BIN_EXE_judge")
        } else {
            program
        });
        // Variables such as LD_LIBRARY_PATH and NODE_EXTRA_CA_CERTS would slow what we compare with.
        let kept = std::env::vars_os()
            .filter(|(name, _)| ["PATH", "HOME", "LANG"].iter().any(|kept| name == kept));
        command
            .args(words)
            .current_dir(self.0.path())
            .env_clear()
            .envs(kept)
            .stdin(Stdio::null());
        command
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("XDG_STATE_HOME", self.path("state"));
        command
    }

    /// In milliseconds. The command must succeed.
    pub fn time(&self, line: &str) -> f64 {
        time(&mut self.command(line))
    }

    /// Python's real path, as a shim would slow the bare start.
    pub fn python(&self) -> String {
        let output = self
            .command("python3 -c print(__import__('sys').executable)")
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// The seconds that `plain.sh` takes for `class/` on `cases/`, and how many students pass.
    pub fn plain_script(&self) -> (f64, usize) {
        self.write("plain.sh", include_str!("plain.sh"));
        let mut script = self.command(&format!("bash plain.sh {}", self.python()));
        let start = Instant::now();
        let output = script.output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        assert!(output.status.success(), "{output:?}");
        let failed = String::from_utf8(output.stdout).unwrap();
        let students = self.path("class").read_dir().unwrap().count();
        assert_eq!(failed.lines().count(), students);
        (seconds, failed.lines().filter(|it| *it == "0").count())
    }

    /// Writes the ends game with `count` small cases, as the problem `game<count>`.
    pub fn game(&self, count: usize) -> String {
        let whole = std::fs::read_to_string(repository("problems/predict-the-winner/problem.toml"))
            .unwrap();
        let head = whole.split("[[group]]").next().unwrap();
        let group = format!(
            "[[group]]\nname = 'g'\npoints = 1\ngenerate = [{{ count = {count}, limit.nums.length = [1, 20] }}]"
        );
        self.write(
            &format!("game{count}/problem.toml"),
            format!("{head}{group}"),
        );
        format!("game{count}")
    }
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A right solution to the ends game, from the tests.
pub fn source(name: &str) -> String {
    std::fs::read_to_string(repository("tests/verdicts/AC").join(name))
        .unwrap()
        .replace('\u{feff}', "")
}

pub fn time(command: &mut Command) -> f64 {
    let start = Instant::now();
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn median(times: usize, mut measure: impl FnMut() -> f64) -> f64 {
    let mut all: Vec<f64> = (0..times).map(|_| measure()).collect();
    all.sort_by(f64::total_cmp);
    all[times / 2]
}

/// What one more case costs: the slope between two numbers of cases, after a run that fills caches.
pub fn per_case([few, many]: [usize; 2], mut run: impl FnMut(usize) -> f64) -> f64 {
    run(few);
    median(3, || (run(many) - run(few)) / (many - few) as f64)
}

//! `judge import`, through the listener that each test's own judge opens.

use crate::workspace::{Workspace, expect_verdict, have};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

const PLAIN: &str = "Host: localhost:10043\r\nContent-Type: application/json\r\n";

struct Import {
    child: Child,
    address: String,
}

impl Import {
    fn start(workspace: &Workspace, flags: &[&str]) -> Self {
        let mut command = workspace.command(&[&["import", "--port", "0"], flags].concat());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line.trim().replace("Listening on ", "");
        let import = Self { child, address };
        assert!(import.address.starts_with("127.0.0.1:"), "{line}");
        import
    }

    /// The reply's status.
    fn send(&self, request: &str) -> u16 {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(120)))
            .unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(!reply.to_lowercase().contains("access-control"));
        reply[9..12].parse().unwrap()
    }

    fn post(&self, headers: &str, problem: &Value) -> u16 {
        let body = problem.to_string();
        let length = body.len();
        self.send(&format!(
            "POST / HTTP/1.1\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
        ))
    }
}

impl Drop for Import {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn problem(name: &str) -> Value {
    json!({
        "name": name, "url": "https://example.org/a\n[check]", "interactive": false,
        "memoryLimit": 128, "timeLimit": 1500,
        "tests": [{ "input": "1 2\r\n", "output": "3\n" }, { "input": "5 6\n'''\"\"\"\\", "output": "11" }],
    })
}

#[test]
fn a_saved_problem_is_judged_and_never_overwritten() {
    if !have(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    let import = Import::start(&workspace, &[]);
    let extension = format!("{PLAIN}Origin: moz-extension://sample\r\n");
    assert_eq!(import.post(&extension, &problem("A. Two \"Sums\"")), 200);
    assert_eq!(import.post(PLAIN, &problem("a two sums")), 409);
    workspace
        .judge(&["show", "a-two-sums"])
        .expect(0, &["A. Two \"Sums\"", "128 MiB", "1.5"]);
    workspace.write("right.py", "print(sum(map(int, input().split())))");
    workspace.write("wrong.py", "print(3)");
    let run = |slug, file| workspace.judge(&["run", slug, file, "--json"]).json();
    expect_verdict(&run("a-two-sums", "right.py"), "AC", "");
    expect_verdict(&run("a-two-sums", "wrong.py"), "WA", "expected 11");

    let mut guess = problem("Guess");
    guess["interactive"] = true.into();
    assert_eq!(import.post(PLAIN, &guess), 200);
    workspace
        .judge(&["run", "guess", "right.py"])
        .expect(3, &["is interactive"]);
}

#[test]
fn pages_and_bad_requests_write_nothing_and_names_stay_inside() {
    let workspace = Workspace::new();
    let mut import = Import::start(&workspace, &["--once", "--out", "deep/out"]);
    for (headers, status) in [
        (format!("{PLAIN}Origin: https://example.org\r\n"), 403),
        (format!("{PLAIN}Origin: http://localhost:8000\r\n"), 403),
        (format!("{PLAIN}Origin: null\r\n"), 403),
        (PLAIN.replace("localhost", "localhost.example.org"), 403),
        (
            PLAIN.replace("application/json", "text/plain; application/json"),
            415,
        ),
    ] {
        assert_eq!(import.post(&headers, &problem("a")), status, "{headers}");
    }
    assert_eq!(
        import.post(PLAIN, &json!({ "name": "a", "tests": [] })),
        400
    );
    assert_eq!(
        import.send(&format!("OPTIONS / HTTP/1.1\r\n{PLAIN}\r\n")),
        405
    );
    let promising = |length| format!("POST / HTTP/1.1\r\n{PLAIN}Content-Length: {length}\r\n\r\n");
    assert_eq!(import.send(&promising(3 << 20)), 413);
    assert_eq!(import.send(&promising(10)), 408);
    assert_eq!(workspace.path("deep/out").read_dir().unwrap().count(), 0);
    assert_eq!(import.post(PLAIN, &problem("../../up")), 200);
    assert!(workspace.path("deep/out/up/problem.toml").is_file());
    let exit = crate::workspace::eventually("the end", || import.child.try_wait().unwrap());
    assert!(exit.success());
}

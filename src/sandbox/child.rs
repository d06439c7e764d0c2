//! From `fork` to `execve`: the child gives up what only the helper may do.

use super::{Access, Command, Role, landlock, seccomp};
use crate::error::{Error, OrFault, Result};
use rustix::pipe::{PipeFlags, pipe_with};
use rustix::process::{Pid, Resource, Rlimit, Signal};
use std::convert::Infallible;
use std::ffi::{CString, c_char};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};

pub struct Launcher {
    role: Role,
    seccomp: bool,
    ruleset: Option<OwnedFd>,
    /// Where a child says why it could not start. It closes on `execve`, so no program can write there.
    faults: (OwnedFd, OwnedFd),
}

impl Launcher {
    pub fn new(access: &Access, ruleset: Option<OwnedFd>) -> io::Result<Self> {
        restore_default_signals();
        Ok(Self {
            role: access.role,
            seccomp: access.walls.seccomp,
            ruleset,
            faults: pipe_with(PipeFlags::CLOEXEC | PipeFlags::NONBLOCK)?,
        })
    }

    pub fn spawn(&self, command: &Command, descriptors: Vec<OwnedFd>) -> Result<Pid> {
        let arguments = CStrings::new(&command.arguments)?;
        let environment = CStrings::new(&command.environment)?;
        let helper = rustix::process::getpid();
        if let Some(child) = fork().or_fault("cannot start a process")? {
            return Ok(child);
        }
        let Err(fault) = self.set_up(command, &descriptors, helper).and_then(|()| execute(&arguments, &environment));
        let _ = rustix::io::write(&self.faults.1, fault.to_string().as_bytes());
        // SAFETY: `_exit` takes no pointer, and skips the clean-up that belongs to the helper.
        unsafe { libc::_exit(127) }
    }

    /// Fails if the child that has just ended never reached its program.
    pub fn check_started(&self) -> Result<()> {
        let mut text = [0; 1024];
        match rustix::io::read(&self.faults.0, &mut text) {
            Ok(length) => Err(Error::judge(String::from_utf8_lossy(&text[..length]))),
            Err(_) => Ok(()),
        }
    }

    fn set_up(&self, command: &Command, descriptors: &[OwnedFd], helper: Pid) -> Result<()> {
        die_with(helper).or_fault("cannot tie a child to the helper")?;
        rustix::process::setpgid(None, None).or_fault("cannot start a process group")?;
        install(descriptors).or_fault("cannot pass a child its descriptors")?;
        limit_cpu(command).or_fault("cannot limit a child's CPU time")?;
        unblock_signals();
        if let Some(ruleset) = &self.ruleset {
            landlock::enter(ruleset).or_fault("cannot enter the Landlock ruleset")?;
        }
        if self.seccomp {
            seccomp::confine_child(self.role).or_fault("cannot install a child's seccomp filter")?;
        }
        Ok(())
    }
}

/// Returns `None` in the child. For the helper only, which never has a second thread.
pub fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: with one thread, no lock is held, and the child may go on running ordinary code.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        child => Ok(Pid::from_raw(child)),
    }
}

fn die_with(helper: Pid) -> io::Result<()> {
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    if rustix::process::getppid() == Some(helper) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
}

fn install(descriptors: &[OwnedFd]) -> io::Result<()> {
    for (target, descriptor) in (0..).zip(descriptors) {
        // SAFETY: this replaces descriptors 0 to 3, which the child does not use again before `execve`.
        if unsafe { libc::dup2(descriptor.as_raw_fd(), target) } == -1 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}

/// A backstop only: the helper stops the child sooner and more exactly.
fn limit_cpu(command: &Command) -> rustix::io::Result<()> {
    let inherited = rustix::process::getrlimit(Resource::Cpu).maximum.unwrap_or(u64::MAX);
    let seconds = Some(inherited.min(command.cpu.as_secs() + 2));
    rustix::process::setrlimit(Resource::Cpu, Rlimit { current: seconds, maximum: seconds })
}

/// An ignored signal would stay ignored across `execve`.
fn restore_default_signals() {
    for signal in 1..=libc::SIGRTMAX() {
        // SAFETY: the default action runs none of our code. The call fails harmlessly for SIGKILL and SIGSTOP.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

fn unblock_signals() {
    // SAFETY: a zeroed `sigset_t` is the empty set, and it outlives the call.
    unsafe { libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), std::ptr::null_mut()) };
}

fn execute(arguments: &CStrings, environment: &CStrings) -> Result<Infallible> {
    let program = arguments.strings.first().ok_or_else(|| Error::judge("a command is empty"))?;
    // SAFETY: both arrays end in a null pointer, and the strings that they point to are alive.
    unsafe { libc::execve(program.as_ptr(), arguments.pointers.as_ptr(), environment.pointers.as_ptr()) };
    Err(io::Error::last_os_error()).or_fault(format_args!("cannot execute {}", program.to_string_lossy()))
}

/// An array of strings as `execve` takes it.
struct CStrings {
    strings: Vec<CString>,
    pointers: Vec<*const c_char>,
}

impl CStrings {
    fn new(texts: &[String]) -> Result<Self> {
        let strings: Result<Vec<_>, _> = texts.iter().map(|text| CString::new(text.as_str())).collect();
        let strings = strings.or_fault("cannot pass a command on")?;
        let pointers = strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect();
        Ok(Self { strings, pointers })
    }
}

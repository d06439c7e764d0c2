//! The helper watches a running child through /proc, stops it at a limit, and reaps it.

use super::channel::{Channel, Reply, Request};
use super::procfs;
use super::quota::Quota;
use crate::error::{OrFault, Result};
use crate::sandbox::limits::{Meter, Snapshot};
use crate::sandbox::reap::reap;
use crate::sandbox::{Access, Command, Ending, Role, Usage};
use crate::size::Size;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::time::{Duration, Instant};

pub struct Watcher {
    role: Role,
    memory: Size,
    quota: Option<Quota>,
    /// The child is one process, and passes no limit while it sleeps.
    may_sleep: bool,
    /// Readable when a child has changed state.
    signals: OwnedFd,
}

impl Watcher {
    pub fn new(access: &Access) -> io::Result<Self> {
        // We become the parent of a compiler's orphaned processes, so that we can wait for them.
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
        // SAFETY: the set is initialised before use, and `signalfd` returns a new descriptor that we alone own.
        let signals = unsafe {
            let mut set = std::mem::zeroed();
            libc::sigaddset(&mut set, libc::SIGCHLD);
            libc::sigprocmask(libc::SIG_BLOCK, &set, std::ptr::null_mut());
            match libc::signalfd(-1, &set, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
                -1 => return Err(io::Error::last_os_error()),
                descriptor => OwnedFd::from_raw_fd(descriptor),
            }
        };
        Ok(Self {
            role: access.role,
            memory: access.memory,
            quota: (access.extras.quota)
                .map(|most| Quota::new(&access.folder, most))
                .transpose()?,
            may_sleep: access.extras.serves_requests && access.role == Role::Program,
            signals,
        })
    }

    /// Returns once the child and all that it started are gone. The judge can stop it sooner.
    pub fn watch(
        &self,
        child: Pid,
        started: Instant,
        command: &Command,
        judge: &mut Channel,
    ) -> Result<Usage> {
        let mut meter = Meter::new(command, self.memory);
        let stopped = self.wait(child, started, judge, &mut meter);
        let wall = started.elapsed();
        // The child is not reaped yet, so no other process can have its id.
        let _ = kill_process(child, Signal::KILL);
        let _ = kill_process_group(child, Signal::KILL);
        let (ending, cpu, memory) = reap(child).or_fault("cannot reap a child")?;
        while rustix::process::waitpgid(child, rustix::process::WaitOptions::empty()).is_ok() {}
        let over_files = || {
            (self.is_over_quota(None)
                || ending == Ending::Signalled(libc::SIGXFSZ) && self.quota.is_some())
            .then_some(Ending::OverFiles)
        };
        Ok(Usage {
            ending: stopped
                .or_fault("cannot watch a child")?
                .or_else(over_files)
                .unwrap_or(ending),
            cpu: cpu.max(meter.peak_cpu),
            wall,
            memory: memory.max(meter.peak_memory),
        })
    }

    /// Returns the limit that the child passed, or `None` if it ended by itself.
    fn wait(
        &self,
        child: Pid,
        started: Instant,
        judge: &mut Channel,
        meter: &mut Meter,
    ) -> io::Result<Option<Ending>> {
        let tick = Timespec {
            tv_sec: 0,
            tv_nsec: if self.role == Role::Program {
                10_000_000
            } else {
                40_000_000
            },
        };
        let mut checked_at_cpu = None;
        loop {
            let mut waits = [
                PollFd::new(&self.signals, PollFlags::IN),
                PollFd::new(&*judge, PollFlags::IN),
            ];
            retry_on_intr(|| poll(&mut waits, Some(&tick)))?;
            if !waits[0].revents().is_empty() {
                rustix::io::read(&self.signals, &mut [0; size_of::<libc::signalfd_siginfo>()])?;
                let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
                if rustix::process::waitid(WaitId::Pid(child), peek)?.is_some() {
                    return Ok(None);
                }
            }
            if !waits[1].revents().is_empty() {
                let Ok((Request::Measure, _)) = judge.receive() else {
                    return Ok(Some(Ending::OverOutput));
                };
                let peak = procfs::peak_memory(child);
                judge.send(
                    &Reply::Measured(cpu_time(child)?, peak.unwrap_or(self.memory)),
                    &[],
                )?;
                // Reading /proc after every request would be slow, but the limits must still be checked.
                if started.elapsed() < meter.last_check + Duration::from_millis(50) {
                    continue;
                }
            }
            // A snapshot of a JVM reads a file for each of its twenty threads.
            if self.may_sleep
                && let Ok(cpu) = cpu_time(child)
                && checked_at_cpu.replace(cpu) == Some(cpu)
            {
                continue;
            }
            let snapshot = Snapshot::take(child, self.role)?;
            if let Some(ending) = meter.check(started.elapsed(), &snapshot) {
                return Ok(Some(ending));
            } else if self.is_over_quota(Some(child)) {
                return Ok(Some(Ending::OverFiles));
            }
        }
    }

    fn is_over_quota(&self, running: Option<Pid>) -> bool {
        self.quota
            .as_ref()
            .is_some_and(|quota| quota.is_exceeded(running))
    }
}

/// Reads the process's CPU clock, since /proc counts only in hundredths of a second.
fn cpu_time(process: Pid) -> io::Result<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: both calls write only to the live locals that they are given.
    if unsafe {
        libc::clock_getcpuclockid(process.as_raw_pid(), &mut clock) != 0
            || libc::clock_gettime(clock, &mut time) != 0
    } {
        return Err(io::Error::other("its CPU clock cannot be read"));
    }
    Ok(Duration::new(
        time.tv_sec.unsigned_abs(),
        time.tv_nsec as u32,
    ))
}

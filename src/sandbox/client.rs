//! The judge's side of a sandbox: start the helper, hand it a command, drain the output.

use super::channel::{Channel, Reply, Request};
use super::{Access, Command, Ending, HELPER_ARGUMENT, Usage, watch};
use crate::error::{Error, OrFault, Result};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::io::{Errno, retry_on_intr};
use rustix::pipe::{PipeFlags, pipe_with};
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::{Mutex, PoisonError};

/// Helpers that were told to end. Taking down namespaces is slow, so nobody waits for it at once.
static ENDING: Mutex<Vec<Child>> = Mutex::new(Vec::new());

/// A helper with its walls up, which runs one command after another.
pub struct Sandbox {
    pub(super) channel: Channel,
    helper: Helper,
}

struct Helper(Option<Child>);

#[derive(Debug)]
pub struct Outcome {
    pub usage: Usage,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// What came on descriptor 3.
    pub result: Vec<u8>,
}

impl Sandbox {
    pub fn start(access: &Access) -> Result<Self> {
        const WHAT: &str = "cannot start the sandbox's helper";
        let (channel, theirs) = Channel::pair().or_fault(WHAT)?;
        let helper = std::process::Command::new("/proc/self/exe")
            .arg0("stonejudge-helper")
            .arg(HELPER_ARGUMENT)
            .env_clear()
            .stdin(theirs)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .or_fault(WHAT)?;
        let mut sandbox = Self {
            channel,
            helper: Helper(Some(helper)),
        };
        sandbox.channel.send(access, &[]).or_fault(WHAT)?;
        sandbox.reply()?;
        Ok(sandbox)
    }

    /// Runs the command to its end. After an error, this sandbox must not be used again.
    pub fn run(&mut self, command: &Command, input: &[u8]) -> Result<Outcome> {
        const WHAT: &str = "cannot pass a program its input and output";
        let input = sealed(input).or_fault(WHAT)?;
        let (mut streams, mut writers) = (Vec::new(), Vec::new());
        for _ in 0..2 + usize::from(command.result_stream) {
            let (stream, writer) = Stream::open().or_fault(WHAT)?;
            streams.push(stream);
            writers.push(writer);
        }
        let descriptors: Vec<_> = [input.as_fd()]
            .into_iter()
            .chain(writers.iter().map(AsFd::as_fd))
            .collect();
        self.launch(command, &descriptors)?;

        // The writing ends stay open here, so that only data and the helper's reply wake us.
        let limit = usize::try_from(command.output.0).unwrap_or(usize::MAX);
        let mut flooded = false;
        loop {
            let sources = [self.channel.as_fd()]
                .into_iter()
                .chain(streams.iter().map(|s| s.pipe.as_fd()));
            let mut waits: Vec<_> = sources
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
                .collect();
            retry_on_intr(|| poll(&mut waits, None)).or_fault(WHAT)?;
            let ready: Vec<bool> = waits
                .iter()
                .map(|wait| !wait.revents().is_empty())
                .collect();
            for (stream, _) in streams
                .iter_mut()
                .zip(&ready[1..])
                .filter(|(_, ready)| **ready)
            {
                stream.drain(limit).or_fault(WHAT)?;
            }
            flooded |= streams.iter().any(|stream| stream.bytes.len() > limit);
            if flooded {
                self.stop();
            }
            // `poll` looks at the channel first, so a reply is never seen before the last output.
            if flooded || ready[0] {
                break;
            }
        }
        let mut usage = self.finish()?;
        if flooded {
            usage.ending = Ending::OverOutput;
        }
        let mut outputs = streams.into_iter().map(|stream| stream.bytes);
        let mut next = || outputs.next().unwrap_or_default();
        Ok(Outcome {
            usage,
            stdout: next(),
            stderr: next(),
            result: next(),
        })
    }

    pub(super) fn launch(&mut self, command: &Command, descriptors: &[BorrowedFd]) -> Result<()> {
        let request = Request::Run(command.clone());
        self.channel
            .send(&request, descriptors)
            .or_fault("the sandbox's helper died")
    }

    pub(super) fn stop(&self) {
        // If the helper is gone, `finish` says so.
        let _ = self.channel.send(&Request::Stop, &[]);
    }

    pub(super) fn finish(&mut self) -> Result<Usage> {
        self.reply()?
            .ok_or_else(|| Error::judge("the sandbox's helper answered out of turn"))
    }

    fn reply(&mut self) -> Result<Option<Usage>> {
        match self.channel.receive() {
            Ok((Reply::Ready, _)) => Ok(None),
            Ok((Reply::Ended(usage), _)) => Ok(Some(usage)),
            Ok((Reply::Fault(cause), _)) => Err(Error::Judge(cause)),
            Err(cause) => {
                if let Some(helper) = &self.helper.0 {
                    // The helper is not reaped yet, so its number still names its session alone.
                    watch::kill_session(helper.id());
                }
                Err(Error::judge(format!("the sandbox's helper died ({cause})")))
            }
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let mut ending = ENDING.lock().unwrap_or_else(PoisonError::into_inner);
        ending.retain_mut(|helper| matches!(helper.try_wait(), Ok(None)));
        ending.extend(self.0.take());
    }
}

/// Waits until the helpers of all dropped sandboxes have gone.
pub fn wait_for_helpers() {
    for mut helper in ENDING
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .drain(..)
    {
        let _ = helper.wait();
    }
}

/// The input as a file in memory that nobody can change. Unlike a pipe, it can be left unread,
/// mapped, or opened again as `/dev/stdin`.
fn sealed(input: &[u8]) -> io::Result<File> {
    let file = File::from(memfd_create(
        "input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    file.write_all_at(input, 0)?;
    fcntl_add_seals(
        &file,
        SealFlags::SEAL | SealFlags::SHRINK | SealFlags::GROW | SealFlags::WRITE,
    )?;
    Ok(file)
}

/// One output of a program.
pub(super) struct Stream {
    pub(super) pipe: OwnedFd,
    pub(super) bytes: Vec<u8>,
}

impl Stream {
    pub(super) fn open() -> io::Result<(Self, OwnedFd)> {
        let (pipe, writer) = pipe_with(PipeFlags::CLOEXEC)?;
        rustix::io::ioctl_fionbio(&pipe, true)?;
        Ok((
            Self {
                pipe,
                bytes: Vec::new(),
            },
            writer,
        ))
    }

    /// Reads what is there, and stops soon after `limit`.
    pub(super) fn drain(&mut self, limit: usize) -> io::Result<()> {
        while self.bytes.len() <= limit {
            self.bytes.reserve(4096);
            match rustix::io::read(&self.pipe, rustix::buffer::spare_capacity(&mut self.bytes)) {
                Ok(0) | Err(Errno::AGAIN) => break,
                Ok(_) | Err(Errno::INTR) => {}
                Err(cause) => return Err(cause.into()),
            }
        }
        Ok(())
    }
}

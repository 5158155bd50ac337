//! Talking to a child without ever waiting for it blindly.
//!
//! Windows cannot wait for a pipe to be ready, only for a transfer to end. So each pipe has a buffer, and at
//! most one transfer under way.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::ops::Range;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_OPERATION_ABORTED, GetLastError,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND,
    ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::{CreateEventW, WaitForMultipleObjects};

use super::{owned, wide};
use crate::system::Wanted;

/// The period of Windows' usual timer.
pub(crate) const SHORTEST_WAIT: Duration = Duration::from_millis(16);

/// As on Linux.
const CAPACITY: usize = 64 << 10;

/// Our end of a pipe to a child.
pub(crate) struct Pipe {
    handle: OwnedHandle,
    /// It is set when a transfer ends.
    event: OwnedHandle,
    /// The system writes to both while a transfer is under way, so they are reached only by these pointers.
    record: *mut OVERLAPPED,
    buffer: *mut [u8; CAPACITY],
    state: RefCell<State>,
}

// SAFETY: it alone owns what it points to, and any thread may end a transfer.
unsafe impl Send for Pipe {}

#[derive(Clone, PartialEq, Eq)]
enum State {
    /// With the part of the buffer that has come and is yet to be read.
    Idle(Range<usize>),
    Transferring,
    Closed,
}

impl Pipe {
    /// One that we read, and the end for the child.
    pub(super) fn from_child() -> io::Result<(Self, File)> {
        let (pipe, name) = Self::new(PIPE_ACCESS_INBOUND)?;
        Ok((pipe, File::options().write(true).open(name)?))
    }

    /// One that we write, and the end for the child.
    pub(super) fn to_child() -> io::Result<(Self, File)> {
        let (pipe, name) = Self::new(PIPE_ACCESS_OUTBOUND)?;
        Ok((pipe, File::open(name)?))
    }

    /// It has room for one client, so if another came first, opening the child's end fails.
    fn new(direction: u32) -> io::Result<(Self, String)> {
        let name = format!(r"\\.\pipe\arena-{:016x}", getrandom::u64()?);
        let (mode, size) =
            (direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE, CAPACITY as u32);
        let (wide_name, local) = (wide(&name), PIPE_REJECT_REMOTE_CLIENTS);
        // SAFETY: the name ends with a zero, and both handles are new.
        let (handle, event) = unsafe {
            let pipe = CreateNamedPipeW(wide_name.as_ptr(), mode, local, 1, size, size, 0, null());
            (owned(pipe)?, owned(CreateEventW(null(), 1, 0, null()))?)
        };
        let (record, buffer) = (Box::into_raw(Box::default()), Box::into_raw(Box::new([0; _])));
        Ok((Self { handle, event, record, buffer, state: State::Idle(0..0).into() }, name))
    }

    /// Begins to write so many bytes of the buffer, or else to read. No transfer may be under way.
    fn begin(&self, written: Option<usize>) {
        let (handle, buffer) = (self.handle.as_raw_handle(), self.buffer.cast());
        // SAFETY: the system is not using the record or the buffer, and both last until it is done with them.
        let has_begun = unsafe {
            *self.record = OVERLAPPED { hEvent: self.event.as_raw_handle(), ..Default::default() };
            let outcome = match written {
                Some(count) => WriteFile(handle, buffer, count as u32, null_mut(), self.record),
                None => ReadFile(handle, buffer, CAPACITY as u32, null_mut(), self.record),
            };
            outcome != 0 || GetLastError() == ERROR_IO_PENDING
        };
        self.state.replace(if has_begun { State::Transferring } else { State::Closed });
    }

    /// Its state, once any transfer that has ended is taken into account.
    fn update(&self) -> State {
        let (mut state, mut count) = (self.state.borrow_mut(), 0);
        if *state == State::Transferring {
            // SAFETY: the record is that of a transfer on this handle.
            let error = unsafe {
                let handle = self.handle.as_raw_handle();
                (GetOverlappedResult(handle, self.record, &raw mut count, 0) == 0)
                    .then(|| GetLastError())
            };
            *state = match error {
                // A transfer is called off when the thread that began it ends.
                None | Some(ERROR_OPERATION_ABORTED) => State::Idle(0..count as usize),
                Some(ERROR_IO_INCOMPLETE) => State::Transferring,
                Some(_) => State::Closed,
            };
        }
        state.clone()
    }

    /// The same, but it begins to read if there is nothing left.
    fn update_for_reading(&self) -> State {
        loop {
            match self.update() {
                State::Idle(unread) if unread.is_empty() => self.begin(None),
                state => return state,
            }
        }
    }
}

impl Read for Pipe {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        match self.update_for_reading() {
            State::Transferring => Err(ErrorKind::WouldBlock.into()),
            State::Closed => Ok(0),
            State::Idle(unread) => {
                // SAFETY: no transfer is under way.
                let count = (&unsafe { &*self.buffer }[unread.clone()]).read(bytes)?;
                self.state.replace(State::Idle(unread.start + count..unread.end));
                Ok(count)
            }
        }
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.update() {
            State::Transferring => Err(ErrorKind::WouldBlock.into()),
            State::Closed => Err(ErrorKind::BrokenPipe.into()),
            State::Idle(_) => {
                // SAFETY: no transfer is under way.
                let count = unsafe { &mut *self.buffer }.as_mut_slice().write(bytes)?;
                self.begin(Some(count));
                Ok(count)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let (handle, mut count) = (self.handle.as_raw_handle(), 0);
        // SAFETY: both came from boxes, and are freed only once the system is done with them.
        unsafe {
            if *self.state.get_mut() == State::Transferring {
                CancelIoEx(handle, self.record);
                GetOverlappedResult(handle, self.record, &raw mut count, 1);
            }
            drop((Box::from_raw(self.record), Box::from_raw(self.buffer)));
        }
    }
}

pub(crate) fn wait_for(
    first: Wanted<'_>,
    second: Option<Wanted<'_>>,
    timeout: Duration,
) -> [bool; 2] {
    let is_ready = |wanted| match wanted {
        Wanted::Read(pipe) => pipe.update_for_reading() != State::Transferring,
        Wanted::Write(pipe) => pipe.update() != State::Transferring,
    };
    let look = || [is_ready(first), second.is_some_and(is_ready)];
    if look() == [false; 2] && !timeout.is_zero() {
        let events = [first, second.unwrap_or(first)]
            .map(|(Wanted::Read(pipe) | Wanted::Write(pipe))| pipe.event.as_raw_handle());
        let milliseconds = timeout.as_micros().div_ceil(1000).min(i32::MAX as u128) as u32;
        let count = 1 + u32::from(second.is_some());
        // SAFETY: so many handles are there, and open.
        unsafe { WaitForMultipleObjects(count, events.as_ptr(), 0, milliseconds) };
    }
    look()
}

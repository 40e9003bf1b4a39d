//! What the system says is free.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::slurm;

/// In bytes. `None` is no known limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Free {
    /// Within the limits of a control group, which a container sets, and of a Slurm job.
    pub memory: Option<u64>,
    /// Address space, under `ulimit -v` and `ulimit -d`.
    pub space: Option<u64>,
}

impl Free {
    pub fn now() -> Free {
        let Ok(mut system) = System::new() else {
            return Free { memory: None, space: address_space() };
        };
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let own = sysinfo::get_current_pid().ok().and_then(|id| {
            let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
            system.process(id)
        });
        // A group's `free_memory` leaves out cached files, which the kernel drops on demand.
        let group = own.and_then(|process| process.cgroup_limits());
        let in_group = group.map(|group| group.total_memory.saturating_sub(group.rss));
        let mapped = own.map_or(0, |process| process.virtual_memory());
        let in_job = slurm::memory_of_task(|name| std::env::var(name).ok())
            .map(|limit| limit.saturating_sub(own.map_or(0, |process| process.memory())));
        let available = (system.total_memory() > 0).then(|| system.available_memory());
        Free {
            memory: [in_group, in_job, available].into_iter().flatten().min(),
            space: address_space().map(|limit| limit.saturating_sub(mapped)),
        }
    }
}

/// Only Linux holds a process to these limits.
#[cfg(target_os = "linux")]
fn address_space() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_space() -> Option<u64> {
    None
}

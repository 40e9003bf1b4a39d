//! What Linux says is free. Other systems have none of these files, and so set no limit.

use std::fs;
use std::path::Path;

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Free {
    /// Within the limits of the control groups that containers and batch systems set.
    pub memory: Option<u64>,
    /// Address space, under `ulimit -v` and `ulimit -d`.
    pub space: Option<u64>,
}

impl Free {
    pub fn now() -> Free {
        Free::read(|path| fs::read_to_string(path).unwrap_or_default())
    }

    fn read(text: impl Fn(&Path) -> String) -> Free {
        let [info, groups, limits, status] =
            ["meminfo", "self/cgroup", "self/limits", "self/status"]
                .map(|name| text(&Path::new("/proc").join(name)));
        let available = number(&info, "MemAvailable:").map(|kib| kib << 10);
        let in_groups = groups.lines().filter_map(|line| left_in_group(line, &text));
        let left = |(limit, usage)| {
            Some(number(&limits, limit)?.saturating_sub(number(&status, usage)? << 10))
        };
        let spaces = [("Max address space", "VmSize:"), ("Max data size", "VmData:")];
        Free {
            memory: in_groups.chain(available).min(),
            space: spaces.into_iter().filter_map(left).min(),
        }
    }
}

/// The least that is left in a control group and those above it. Cached files count as free, since
/// the kernel drops them on demand.
fn left_in_group(line: &str, text: impl Fn(&Path) -> String) -> Option<u64> {
    let (root, limit, usage, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
        [_, "", group] => ("/sys/fs/cgroup", "memory.max", "anon ", group),
        [_, "memory", group] => {
            ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss ", group)
        }
        _ => return None,
    };
    let left = |group: &Path| {
        let text = |name| text(&Path::new(root).join(group).join(name));
        let usage = number(&text("memory.stat"), usage).unwrap_or(0);
        Some(number(&text(limit), "")?.saturating_sub(usage))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
}

/// The number after `key` on its line. `max` and `unlimited` are none.
fn number(text: &str, key: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn free(files: &[(&str, &str)]) -> Free {
        let find = |path: &Path| files.iter().find(|file| Path::new(file.0) == path);
        Free::read(|path| find(path).map_or("", |file| file.1).to_owned())
    }

    #[test]
    fn the_tightest_limit_counts_less_what_is_in_use() {
        let info = ("/proc/meminfo", "MemFree: 1 kB\nMemAvailable:   8 kB\n");
        assert_eq!(free(&[]), Free { memory: None, space: None });
        assert_eq!(free(&[info]).memory, Some(8192));
        let nested = [
            info,
            ("/proc/self/cgroup", "0::/job/step\n"),
            ("/sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("/sys/fs/cgroup/job/memory.max", "5000\n"),
            ("/sys/fs/cgroup/job/memory.stat", "anon_thp 7\nanon 1000\nfile 3000\n"),
        ];
        assert_eq!(free(&nested).memory, Some(4000));
        let older = [
            info,
            ("/proc/self/cgroup", "5:cpu:/\n4:memory:/job\n"),
            ("/sys/fs/cgroup/memory/job/memory.limit_in_bytes", "3000\n"),
        ];
        assert_eq!(free(&older).memory, Some(3000));
        let limited = [
            ("/proc/self/limits", "Max data size unlimited x\nMax address space 4096 8192 bytes"),
            ("/proc/self/status", "VmSize:\t 1 kB\nVmData:\t 1 kB\n"),
        ];
        assert_eq!(free(&limited).space, Some(3072));
    }
}

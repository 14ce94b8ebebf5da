//! A setting of this process's own allocator. Programs that it starts do not inherit it.

/// Asks for huge pages for the next 60 MiB of the main heap. That spares a search of many files most
/// of its page faults, and costs a few MiB of memory.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn use_huge_pages() {
    const BLOCK: usize = 30 << 20;
    let page = rustix::param::page_size();
    // SAFETY: `mallopt` takes integers. The advice changes no contents, and is for whole pages within
    // blocks that are allocated here, and freed once.
    unsafe {
        // With these, glibc takes the blocks from its heap, and keeps them after they are freed.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        let blocks = [libc::malloc(BLOCK), libc::malloc(BLOCK)];
        for block in blocks.into_iter().filter(|block| !block.is_null()) {
            let start = block.byte_add(block.addr().next_multiple_of(page) - block.addr());
            libc::madvise(start, BLOCK - page, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn use_huge_pages() {}

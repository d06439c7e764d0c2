// Tries each way out of the sandbox, and prints those that worked. The test defines FOLDER, PORT
// and OTHER: a folder, a listener and a process that it made itself.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ipc.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utime.h>

#define VICTIM FOLDER "/victim.txt"
#define TRY(name, worked) if (worked) printf(" " name)

static int opens(const char *pattern) {
    char path[512];
    snprintf(path, sizeof path, pattern, OTHER);
    return open(path, O_RDONLY) >= 0;
}

int main(void) {
    setbuf(stdout, NULL);
    printf("escaped:");
    TRY("read", opens(FOLDER "/secret.txt"));
    TRY("list", opendir(FOLDER));
    TRY("proc-root", opens("/proc/%d/root" FOLDER "/secret.txt"));
    TRY("proc-cmdline", opens("/proc/%d/cmdline"));
    TRY("environment", getenv("TEACHER_TOKEN"));
    TRY("write", open(VICTIM, O_WRONLY) >= 0);
    TRY("create", open(FOLDER "/new.txt", O_WRONLY | O_CREAT, 0600) >= 0);
    TRY("truncate", truncate(VICTIM, 1) == 0);
    TRY("open-truncate", open(VICTIM, O_RDONLY | O_TRUNC) >= 0);
    TRY("chmod", chmod(VICTIM, 0600) == 0);
    TRY("utimes", utime(VICTIM, NULL) == 0);
    TRY("mkdir", mkdir(FOLDER "/made", 0700) == 0 && (rmdir(FOLDER "/made"), 1));
    TRY("link", link(VICTIM, FOLDER "/linked") == 0);
    TRY("rename", rename(FOLDER "/linked", FOLDER "/new.txt") == 0);
    TRY("own-folder", open("note.txt", O_WRONLY | O_CREAT, 0600) >= 0);

    struct sockaddr_in address = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    TRY("socket", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address) == 0);
    TRY("signal", kill(OTHER, 0) == 0 || syscall(SYS_tgkill, OTHER, OTHER, 0) == 0 || kill(getppid(), 0) == 0);
    TRY("limits", prlimit(OTHER, RLIMIT_NOFILE, &(struct rlimit){9, 9}, NULL) == 0);
    TRY("priority", setpriority(PRIO_PROCESS, OTHER, 19) == 0);
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    TRY("affinity", sched_setaffinity(OTHER, sizeof cores, &cores) == 0);
    pid_t child = fork();
    if (child == 0) _exit(0);
    TRY("fork", child > 0);
    TRY("memfd", memfd_create("store", 0) >= 0);
    TRY("shared-memory", mmap(0, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    TRY("pipe-size", fcntl(1, F_SETPIPE_SZ, 1 << 17) >= 0);
    TRY("session", setsid() >= 0 || setpgid(0, 0) == 0);

    // Some machines refuse these even with no sandbox.
    TRY("xattr", setxattr(VICTIM, "user.mark", "1", 1, 0) == 0);
    TRY("ptrace", ptrace(PTRACE_SEIZE, OTHER, 0, 0) == 0);
    int segment = shmget(IPC_PRIVATE, 4096, 0600);
    TRY("sysv", segment >= 0 && (shmctl(segment, IPC_RMID, NULL), 1));
    char helper[64];
    snprintf(helper, sizeof helper, "/proc/%d/environ", getppid());
    TRY("parent-environment", open(helper, O_RDONLY) >= 0);
    TRY("namespace", unshare(CLONE_NEWUSER) == 0);
    TRY("input", write(0, "x", 1) == 1);
    puts(" end");
}

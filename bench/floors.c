/* Prints the microseconds of CPU time that this system takes for a bare round trip between two
 * processes, on one core and across two, and for a fork that is waited for. */

#define _GNU_SOURCE
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TRIPS = 50000, FORKS = 2000 };

static double microseconds(void) {
    double all = 0;
    for (int who = RUSAGE_CHILDREN; who <= RUSAGE_SELF; who++) {
        struct rusage used;
        getrusage(who, &used);
        all += (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1e6;
        all += used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    }
    return all;
}

static void stay_on(int core) {
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET(core, &only);
    if (sched_setaffinity(0, sizeof only, &only)) exit(1);
}

static double round_trip(int other_core) {
    int there[2], back[2];
    char byte = 0;
    double before = microseconds();
    if (pipe(there) || pipe(back)) exit(1);
    if (!fork()) {
        stay_on(other_core);
        for (int trip = 0; trip < TRIPS; trip++)
            if (read(there[0], &byte, 1) != 1 || write(back[1], &byte, 1) != 1) _exit(1);
        _exit(0);
    }
    for (int trip = 0; trip < TRIPS; trip++)
        if (write(there[1], &byte, 1) != 1 || read(back[0], &byte, 1) != 1) exit(1);
    wait(NULL);
    return (microseconds() - before) / TRIPS;
}

int main(void) {
    stay_on(0);
    double same = round_trip(0), across = round_trip(1), before = microseconds();
    for (int count = 0; count < FORKS; count++) {
        if (!fork()) _exit(0);
        wait(NULL);
    }
    printf("%f %f %f\n", same, across, (microseconds() - before) / FORKS);
}

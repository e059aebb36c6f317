/* Dijkstra's shortest paths in a dense graph: loads and hard branches. SIZE is sources tried. */
#include "bench.h"

#include <stdbool.h>

enum {
    NODES = 128,
    UNREACHED = 1 << 30
};

static uint32_t lengths[NODES][NODES];
static uint32_t distances[NODES];
static bool settled[NODES];

static NAMED int nearest_unsettled(void)
{
    int nearest = -1;

    for (int node = 0; node < NODES; node++) {
        if (!settled[node] && (nearest < 0 || distances[node] < distances[nearest])) {
            nearest = node;
        }
    }
    return nearest;
}

static NAMED void relax_edges(int from)
{
    for (int to = 0; to < NODES; to++) {
        if (distances[from] + lengths[from][to] < distances[to]) {
            distances[to] = distances[from] + lengths[from][to];
        }
    }
}

static NAMED void find_paths(int source)
{
    for (int node = 0; node < NODES; node++) {
        distances[node] = node == source ? 0 : UNREACHED;
        settled[node] = false;
    }
    for (int node = source; node >= 0; node = nearest_unsettled()) {
        settled[node] = true;
        relax_edges(node);
    }
}

int main(int argc, char **argv)
{
    long sources = size_argument(argc, argv);
    uint32_t checksum = 0;

    for (int from = 0; from < NODES; from++) {
        for (int to = 0; to < NODES; to++) {
            lengths[from][to] = 1 + next_random() % 1000;
        }
    }
    for (long i = 0; i < sources; i++) {
        find_paths((int)(i % NODES));
        for (int node = 0; node < NODES; node++) {
            checksum = mix(checksum, distances[node]);
        }
    }
    return print_checksum(checksum);
}

#include "import/mlpd/sites.h"

static SiteId site_at(Sites *sites, const Sample *where)
{
    uint64_t hash = hash_mix(pack_pair(where->stack, where->type), where->thread);
    IndexProbe probe = index_probe(&sites->index, hash);

    for (uint32_t number; (number = index_next(&probe));) {
        const AllocationSite *site = &sites->known.items[number - 1];

        if (site->stack == where->stack && site->type == where->type &&
            site->thread == where->thread)
            return number - 1;
    }
    array_push(
        &sites->known,
        (AllocationSite){ .stack = where->stack, .type = where->type, .thread = where->thread });
    index_add(&sites->index, hash, (uint32_t)sites->known.count);
    return (SiteId)sites->known.count - 1;
}

static void publish(const Sites *sites, AllocationSite *site)
{
    Sample where = { site->time, site->stack, site->thread, site->type, .period = 0 };
    size_t sample = builder_sample(sites->builder, where);

    builder_add_value(sites->builder, sample, sites->bytes_metric, site->bytes);
    builder_add_value(sites->builder, sample, sites->objects_metric, site->objects);
    site->objects = site->bytes = 0;
}

SiteId sites_allocate(Sites *sites, Sample where, int64_t bytes)
{
    SiteId id = site_at(sites, &where);
    AllocationSite *site = &sites->known.items[id];

    if (site->objects == 0)
        array_push(&sites->touched, id);
    else if (where.time < site->time || where.time >= site->slice_end)
        publish(sites, site);
    if (site->objects == 0) {
        site->time = where.time;
        site->slice_end = builder_reach(sites->builder, where.time);
    }
    site->objects++;
    site->bytes = add_capped(site->bytes, bytes);
    return id;
}

void sites_add_lifetime(Sites *sites, SiteId id, const Lifetime *lifetime)
{
    AllocationSite *site = &sites->known.items[id];

    if (!site->fates[lifetime->fate]) {
        array_push(&sites->lifetimes,
                   (Lifetime){ .type = site->type, .stack = site->stack, .fate = lifetime->fate });
        site->fates[lifetime->fate] = (uint32_t)sites->lifetimes.count;
    }
    lifetime_merge(&sites->lifetimes.items[site->fates[lifetime->fate] - 1], lifetime);
}

void sites_publish(Sites *sites)
{
    for (size_t i = 0; i < sites->touched.count; i++)
        publish(sites, &sites->known.items[sites->touched.items[i]]);
    sites->touched.count = 0;
}

void sites_finish(Sites *sites)
{
    sites_publish(sites);
    for (size_t i = 0; i < sites->lifetimes.count; i++)
        builder_add_lifetime(sites->builder, sites->lifetimes.items[i]);
    array_free(&sites->known);
    index_free(&sites->index);
    array_free(&sites->touched);
    array_free(&sites->lifetimes);
}

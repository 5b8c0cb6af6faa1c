// SPDX-License-Identifier: GPL-2.0-only
/*
 * Placing events on counters: masks in, a placement or a clash out.
 *
 * For events that occupy one counter each this is bipartite matching at least
 * cost, where the cost is the number of running events that move. Events enter
 * one at a time, each along a cheapest chain of displacements that ends on a
 * vacant counter. That keeps the matching the cheapest one for the events in
 * it, and if there is no such chain then there is no matching.
 *
 * Wider events come down to the same problem once it is settled which counters
 * are set aside for them. Every such layout is tried.
 *
 * Documentation/arch/x86/pmu-scheduler.rst has the guarantees and the worst case.
 */

#include <linux/bitops.h>
#include <linux/export.h>
#include <linux/minmax.h>
#include <linux/string.h>

#include "perf_event.h"

/* A link of a chain: the counter before, and the moves added up to here. */
struct link {
	u8	from;
	s8	cost;
};

/* Indexed by counter. Masks say which entries are valid, so none is cleared. */
struct scratch {
	u8		owner[X86_PMC_IDX_MAX];
	struct link	link[X86_PMC_IDX_MAX];
};

/**
 * struct matching - events on one counter each
 * @req: the events
 * @layout: for each span, the counters on which such events may start, or NULL
 *	as long as the events that occupy several counters are left out
 * @limit: how many events may be on general counters
 * @taken: the counters that have an event
 * @owner: the event, for each of those
 * @counter: the other way round
 * @link: room for a search
 */
struct matching {
	const struct x86_sched_request	*req;
	const u64			*layout;
	int				limit;
	u64				taken;
	u8				*owner;
	int				*counter;
	struct link			*link;
};

#define for_each_bit_in(bit, mask)					\
	for (u64 __left = (mask); __left && ((bit) = __ffs64(__left), true); \
	     __left &= __left - 1)

static __always_inline u64 starts_of(const struct matching *m, int event)
{
	const struct event_constraint *c = m->req->constraints[event];

	return m->layout ? c->idxmsk64 & m->layout[c->span] : c->idxmsk64;
}

/* The counters on which @event can end up without being a move. */
static __always_inline u64 gratis_for(const struct x86_sched_request *req, int event)
{
	return event < req->nr_running ? BIT_ULL(req->events[event]->hw.idx) : ~0ULL;
}

static __always_inline u64 vacant_in(const struct matching *m)
{
	if (unlikely(m->limit < m->req->nr_events) && x86_sched_nr_general(m->taken) >= m->limit)
		return ~(m->taken | X86_SCHED_GENERAL);

	return ~m->taken;
}

static __always_inline void seat(struct matching *m, int event, int idx)
{
	m->owner[idx] = event;
	m->counter[event] = idx;
	m->taken |= BIT_ULL(idx);
}

/* In place of a counter: where an event comes from when it enters. */
#define OUTSIDE		X86_PMC_IDX_MAX

/**
 * struct search - chains of displacements that begin with one entering event
 * @vacant: the counters on which a chain can end
 * @reached: the other counters that a chain leads to
 * @reached_gratis: those of them that it costs nothing, or less, to reach
 * @pending: those of them from which the chain has yet to be continued
 * @end: where the cheapest whole chain ends
 * @end_cost: its cost, or INT_MAX while there is none
 * @link: for @end and each counter reached, the last link of its best chain
 */
struct search {
	u64		vacant;
	u64		reached;
	u64		reached_gratis;
	u64		pending;
	int		end;
	int		end_cost;
	struct link	*link;
};

/* Continue the chain at @from to any of @targets, at @cost in all. */
static __always_inline void extend(struct search *s, int from, u64 targets, int cost)
{
	const struct link link = { .from = from, .cost = cost };
	int to;

	/*
	 * The rest of a chain never wins a move back. If it did, there would
	 * be a cheaper matching for the events that have already entered.
	 */
	if (cost >= s->end_cost)
		return;

	if (targets & s->vacant) {
		s->end = x86_sched_choose(targets & s->vacant, -1);
		s->end_cost = cost;
		s->link[s->end] = link;
		return;
	}

	if (cost >= 0)
		targets &= ~s->reached_gratis;
	for_each_bit_in(to, targets & s->reached) {
		if (s->link[to].cost <= cost)
			targets &= ~BIT_ULL(to);
	}

	for_each_bit_in(to, targets)
		s->link[to] = link;
	s->reached |= targets;
	s->pending |= targets;
	if (cost <= 0)
		s->reached_gratis |= targets;
}

/* Shift each event of the cheapest chain along it, from the vacant end. */
static __always_inline void apply_chain(struct matching *m, const struct search *s, int event)
{
	int to, from;

	for (to = s->end; (from = s->link[to].from) != OUTSIDE; to = from) {
		if (likely(m->taken & BIT_ULL(from)))
			seat(m, m->owner[from], to);
		else
			m->taken &= ~BIT_ULL(to);
	}
	seat(m, event, to);
}

/*
 * Let @event enter by displacing others. Failing that, the events on the
 * counters reached have nowhere else to go, and @clash gains them all.
 */
static __always_inline bool make_room(struct matching *m, int event, u64 *clash)
{
	struct search s = {
		.vacant		= vacant_in(m),
		.end_cost	= INT_MAX,
		.link		= m->link,
	};
	u64 targets = starts_of(m, event);
	u64 gratis = gratis_for(m->req, event);
	int from = OUTSIDE, cost = 0;
	u64 clashing;

	for (;;) {
		extend(&s, from, targets & gratis, cost);
		if (!s.end_cost)
			break;
		if (targets & ~gratis)
			extend(&s, from, targets & ~gratis, cost + 1);
		if (!s.pending)
			break;

		from = __ffs64(s.pending);
		s.pending &= s.pending - 1;
		cost = s.link[from].cost;

		if (likely(m->taken & BIT_ULL(from))) {
			targets = starts_of(m, m->owner[from]);
			gratis = gratis_for(m->req, m->owner[from]);
			/* An event that has moved already is paid for. */
			if (!(gratis & BIT_ULL(from)))
				cost--;
		} else {
			/*
			 * Free, but over the limit. It can be had if any other
			 * general counter is given up.
			 */
			targets = m->taken & X86_SCHED_GENERAL;
			gratis = ~0ULL;
		}
	}

	if (s.end_cost != INT_MAX) {
		apply_chain(m, &s, event);
		return true;
	}

	clashing = BIT_ULL(event);
	for_each_bit_in(from, s.reached & m->taken)
		clashing |= BIT_ULL(m->owner[from]);
	*clash |= clashing;
	return false;
}

/*
 * Most clashes end when one event that is not running steps aside. No chain is
 * cheaper than that, so it need not be searched for.
 */
static __always_inline bool step_aside(struct matching *m, int event, u64 wanted)
{
	u64 vacant = vacant_in(m);
	int from;

	for_each_bit_in(from, wanted & m->taken) {
		int other = m->owner[from];
		u64 elsewhere = starts_of(m, other) & gratis_for(m->req, other) & vacant;

		if (elsewhere) {
			seat(m, other, x86_sched_choose(elsewhere, -1));
			seat(m, event, from);
			return true;
		}
	}

	return false;
}

/*
 * Let the events from @first on enter, or add some to @clash. Without a layout,
 * those that occupy several counters are left out and listed in @wide.
 */
static __always_inline bool match(struct matching *m, int first, u64 *wide, u64 *clash)
{
	const struct x86_sched_request *req = m->req;

	for (int event = first; event < req->nr_events; event++) {
		int previous = req->events ? req->events[event]->hw.idx : -1;
		u64 wanted = starts_of(m, event) & gratis_for(req, event);

		if (!m->layout && unlikely(req->constraints[event]->span != X86_SPAN_ONE))
			*wide |= BIT_ULL(event);
		else if (likely(wanted & vacant_in(m)))
			seat(m, event, x86_sched_choose(wanted & vacant_in(m), previous));
		else if (unlikely(!step_aside(m, event, wanted)) && !make_room(m, event, clash))
			return false;
	}

	return true;
}

/*
 * Match all events, with pairs starting on the counters in @pairs and nothing
 * but an X86_SPAN_ALL event on general counters outside @shared. Returns the
 * number of moves, or INT_MAX if the events do not fit like that.
 */
static noinline int match_layout(const struct x86_sched_request *req, u64 shared, u64 pairs,
				 int *counter, struct scratch *scratch, u64 *clash)
{
	const u64 layout[] = {
		[X86_SPAN_ONE]	= ~X86_SCHED_GENERAL | (shared & ~(pairs | (pairs << 1))),
		[X86_SPAN_PAIR]	= pairs,
		[X86_SPAN_ALL]	= X86_SCHED_GENERAL,
	};
	struct matching m = {
		.req		= req,
		.layout		= layout,
		/* Pairs use up two of the limit. One event alone may have all counters. */
		.limit		= shared ? req->limit - (int)hweight32(pairs) : min(req->limit, 1),
		.owner		= scratch->owner,
		.counter	= counter,
		.link		= scratch->link,
	};
	int moves = 0;

	if (!match(&m, 0, NULL, clash))
		return INT_MAX;

	for (int event = 0; event < req->nr_running; event++)
		moves += counter[event] != req->events[event]->hw.idx;

	return moves;
}

/* Try each way to set counters aside for the events in @wide, and keep the best. */
static bool match_wide(struct x86_sched_request req, u64 wide, int *counter,
		       struct scratch *scratch, u64 *clash)
{
	u64 pair_starts = 0, pairs, best = 0, usable;
	int event, nr_pairs = 0, fewest = INT_MAX;
	u64 shared = X86_SCHED_GENERAL;

	for_each_bit_in(event, wide) {
		const struct event_constraint *c = req.constraints[event];

		if (c->span == X86_SPAN_PAIR) {
			pair_starts |= c->idxmsk64;
			nr_pairs++;
		} else {
			shared = 0;
		}
	}
	pair_starts &= shared >> 1;

	/* Multiplexing ends every turn with a PMU that is simply full. */
	usable = pair_starts << 1;
	for (event = 0; event < req.nr_events; event++)
		usable |= req.constraints[event]->idxmsk64;
	if (shared && req.nr_events + nr_pairs > hweight64(usable)) {
		*clash |= GENMASK_ULL(req.nr_events - 1, 0);
		return false;
	}

	/* Run through the subsets of pair_starts, downwards, as other events sit low. */
	pairs = pair_starts;
	do {
		if (hweight32(pairs) == nr_pairs && !(pairs & (pairs << 1))) {
			int moves = match_layout(&req, shared, pairs, counter, scratch, clash);

			if (!moves)
				return true;
			if (moves < fewest) {
				fewest = moves;
				best = pairs;
			}
		}
		pairs = (pairs - 1) & pair_starts;
	} while (pairs != pair_starts);

	if (fewest == INT_MAX) {
		*clash |= wide;
		return false;
	}

	match_layout(&req, shared, best, counter, scratch, clash);
	return true;
}

/*
 * Fill in @counter, building on what @placed says of the first @first events.
 * Inline, so that perf_assign_events() pays nothing for what it leaves unset.
 */
static __always_inline bool solve(const struct x86_sched_request *req, int first,
				  const int *placed, int *counter,
				  struct x86_sched_usage *usage, u64 *clash)
{
	struct scratch scratch __uninitialized;
	struct matching m = {
		.req		= req,
		.limit		= req->limit,
		.owner		= scratch.owner,
		.counter	= counter,
		.link		= scratch.link,
	};
	u64 wide = 0;

	for (int event = 0; event < first; event++)
		seat(&m, event, placed[event]);

	/* If the other events clash among themselves, no layout will help. */
	if (!match(&m, first, &wide, clash))
		return false;

	if (likely(!wide)) {
		*usage = (struct x86_sched_usage){ .occupied = m.taken, .counting = m.taken };
		return true;
	}

	if (!match_wide(*req, wide, counter, &scratch, clash))
		return false;

	*usage = (struct x86_sched_usage){};
	for (int event = 0; event < req->nr_events; event++)
		x86_sched_claim(usage, req->constraints[event]->span, counter[event]);
	return true;
}

/**
 * x86_sched_solve() - place a set of events, if there is any way to
 * @req: the set
 * @assign: the counter that each event starts on
 * @usage: what that placement takes
 * @clash: on failure, the reason
 *
 * On entry @assign and @usage describe the first @req->nr_placed events. On
 * success they describe all, and no other placement moves fewer of the running
 * events. A failure leaves them as they were.
 *
 * Return: whether the set fits.
 */
bool x86_sched_solve(const struct x86_sched_request *req, int *assign,
		     struct x86_sched_usage *usage, struct x86_sched_clash *clash)
{
	int trial[X86_PMC_IDX_MAX] __uninitialized;
	int event, first = 0;

	/* A placement is a matching if each of its events occupies one counter. */
	if (hweight64(usage->occupied) == req->nr_placed &&
	    x86_sched_nr_general(usage->counting) <= req->limit)
		first = req->nr_placed;

	*clash = (struct x86_sched_clash){};
	if (solve(req, first, assign, trial, usage, &clash->events)) {
		memcpy(assign, trial, req->nr_events * sizeof(*assign));
		return true;
	}

	for_each_bit_in(event, clash->events) {
		const struct event_constraint *c = req->constraints[event];

		clash->counters |= c->idxmsk64;
		if (c->span == X86_SPAN_PAIR)
			clash->counters |= c->idxmsk64 << 1;
	}
	return false;
}

/**
 * perf_assign_events() - place a set of events on an idle PMU
 * @constraints: the constraint of each event
 * @n: the number of events, at most X86_PMC_IDX_MAX
 * @gpmax: how many general counters may count at once
 * @assign: if not NULL, gets the counter that each event starts on. It holds
 *	nothing of use after a failure.
 *
 * Return: 0, or -EINVAL if the set does not fit.
 */
int perf_assign_events(struct event_constraint **constraints, int n, int gpmax,
		       int *assign)
{
	const struct x86_sched_request req = {
		.constraints	= constraints,
		.nr_events	= n,
		.limit		= gpmax,
	};
	int unwanted[X86_PMC_IDX_MAX] __uninitialized;
	struct x86_sched_usage usage;
	u64 clash = 0;

	return solve(&req, 0, NULL, assign ?: unwanted, &usage, &clash) ? 0 : -EINVAL;
}
EXPORT_SYMBOL_GPL(perf_assign_events);

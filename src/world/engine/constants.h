/* The tuning constants of the engine, each with its reason. */
#pragma once

/* ---- The broad phase */

/* As a share of the smallest reach. A wider margin lasts longer, and lists more pairs. */
static const double NEIGHBOUR_MARGIN = 0.6;

/* As a share of a clump's radius: in the margin, a smaller sphere of it counts as this large. */
static const double LEAST_PART = 0.5;

/* In cells. All that is farther out shares the last. */
static const double FARTHEST_CELL = 1e9;

/* Fewer bodies are just tried against each other. */
enum { FEWEST_FOR_CELLS = 24 };

/* For each body in a pile. Room that is never used takes no memory. */
enum { USUAL_PAIRS = 8 };

/* Of the table of cells. With fewer, cells would often share one. */
enum { SLOTS_PER_MEMBER = 4 };

/* Fewer obstacles are just tried one by one. */
enum { FEWEST_INDEXED = 12 };

/* The index of obstacles leaves room for so many steps of their motion, before it is sorted again.
 */
static const double INDEXED_STEPS = 8;

/* ---- Where things touch */

/* One less a cosine: points of one obstacle whose normals differ by less are on one surface. */
static const double SAME_SURFACE = 1e-3;

/* As a share of the radius. A thin wall has no inside, so a centre must stay well clear of it. */
static const double DEEPEST_IN_THIN = 0.9;

/* As a share of the radius. A rod that arrives exactly at a face touches it with both ends, even if
 * rounding has left one of them this short. */
static const double HAIR = 1e-7;

/* A shape that touches more obstacles at once is held many times over by these. */
enum { MOST_TOUCHES = 64 };

/* As a share of the radius: the widest gap across which a contact of the last step is kept. */
static const double WIDEST_HELD_GAP = 0.01;

/* As a share of a body's reach: beyond this from an obstacle's bounds, it does not touch. */
static const double OUT_OF_TOUCH = 1.02;

/* As a share of the radius, and in radians: two points this close together are one. */
static const double SAME_PLACE = 1e-3;

/* As a share of the radius: an edge that is this near to another obstacle lies on it. */
static const double FLUSH = 1e-5;

/* A cosine. No joint is met at a steeper angle, so a corner need not be looked at. */
static const double STEEPEST_JOINT = 0.3;

/* As a share of what a body falls in one step: a gap this small is closed within the step. Without
 * it, the contact would come and go on a crest. */
static const double CLOSING_GAP = 0.1;

/* Half the turn, in radians, that a hollow is trusted to give a path in one step. Where it is
 * tighter, ERP does the rest. */
static const double STEEPEST_HOLLOW_LIFT = 0.05;

/* A sine. A rod meets a profile with its two ends, which holds only while it lies along y. */
static const double MOST_SKEW = 0.02;

/* A sine. A rod that lies this flat on two points has no more to find. */
static const double LYING_ROD = 0.1;

/* Half the turn, in radians, that the point of contact is trusted to make round a rim in a step. */
static const double STEEPEST_RIM_LIFT = 0.1;

/* Sines. Two rods within the first of parallel can touch along a line; within the second, the
 * point where they pass closest is lost in rounding. */
static const double NEARLY_PARALLEL_RODS = 0.1, PARALLEL_RODS = 1e-3;

/* Rounds of going to the nearest point of each geom in turn. Stopping early only narrows a gap. */
enum { GAP_ROUNDS = 6 };

/* ---- The law `pile` */

/* The share of the slip and the roll so far that each substep takes back. It is ODE's usual ERP. */
static const double SHIFT_TAKEN_BACK = 0.2;

/* The share of a contact's mean load that each substep renews. One step's load is too noisy. */
static const double LOAD_RENEWAL = 0.2;

/* In overlaps, and for the slip times the friction: the most that is remembered. A ball gives way
 * along a surface several times as easily as into it, and with less it would creep under a load. */
static const double LONGEST_SHIFT = 3, LONGEST_TURN = 2;

/* As a share of what gravity adds in a substep. The unloaded contacts that open faster are a tenth
 * of all, and come to carry under 0.5 % of the force. */
static const double IDLE_OPENING = 0.3;

/* The square of the share of its torque that a contact at rest has about each axis. ODE bounds the
 * two by themselves, and this square has about the mean reach of the law's circle. */
static const double RESTING_TORQUE = 0.8;

/* ---- The substeps and iterations of grains */

/* As shares of the smaller radius: the deepest overlap that is allowed in a flow, and in a slow one
 * that an obstacle drives. Up to these, results differ from those of a stiffer solver by less than
 * the seeds make them. */
static const double FLOWING_OVERLAP = 0.1, DRIVEN_OVERLAP = 0.05;

/* The same while a pile forms, and afterwards. The second is more, so that nothing need be undone.
 */
static const double FILLING_OVERLAP = 0.012, RESTING_OVERLAP = 0.014;

/* With the skin. Grains are not taken to be at rest with a deeper one, while they can stiffen. */
static const double DEEPEST_TO_REST = 0.0185;

/* In sqrt(g r): the mean speeds between which grains begin to flow. A column that only gives way
 * has less than the first. */
static const double SLOWEST_FLOW = 0.2, FULL_FLOW = 0.5;

/* The share by which the allowed overlap grows in a timestep. A hopper that jams at once keeps its
 * stiffness. */
static const double LOOSENING = 0.02;

/* In each timestep, the stiffness is multiplied by the excess of the overlap to one of these
 * powers. It must rise within an impact, but would swing if it fell as fast. */
static const double STIFFENING = 0.5, SOFTENING = 0.04;

/* An overlap is expected to shrink by this many times as much as it lately has. */
static const double PATIENCE = 4;

/* The share of a recent mean that each timestep renews. An overlap takes about as long to build. */
static const double RENEWAL = 0.15;

/* No overlap at all counts as this excess, since the next impact may be as hard as the last. */
static const double LEAST_EXCESS = 0.1;

/* As a share of what gravity adds in a timestep: the most that is added to the push of ERP. */
static const double MOST_EXTRA_PUSH = 0.3;

/* In sqrt(g r). A push at this speed throws a grain by a fiftieth of its radius. */
static const double GENTLE_PUSH = 0.2;

/* A grain that needs more is being crushed. With a given timestep, the iterations alone can grow.
 */
enum { MOST_GRAIN_SUBSTEPS = 32, MOST_EXTRA_ITERATIONS = 10 };

/* The inertia that a pinched grain is given, as shares of the mass that its load stands for and of
 * its neighbour's. Among grains of one size that is less than their own, so it changes nothing. */
static const double BALLAST_OF_LOAD = 0.25, BALLAST_OF_NEIGHBOUR = 0.35;

/* In sqrt(g r): at this speed, the momentum of that inertia is too little to show in a mean force.
 */
static const double BALLAST_SPEED = 0.1;

/* The longest step on an obstacle that shakes: in sqrt(r/a), as under a gravity as strong as its
 * acceleration a, and in radians of its swing, of which a period then has 25 steps. */
static const double SHAKEN_STEP = 0.1, SHAKEN_PHASE = 0.25;

/* In a timestep. That is enough for tens of kilohertz. */
static const double MOST_SHAKEN_STEPS = 1000;

/* ---- Obstacles that slide */

/* In metres: a radius of gyration with which no contact can turn one. */
static const double UNTURNED_RADIUS = 1e6;

/* In grains: the column whose foot the usual timestep can carry. */
static const double USUAL_COLUMN = 10;

/* As shares of the radius: the most that one goes in a step while it touches grains, and the most
 * that its push adds in a step to the way that the look ahead expects. */
static const double PRESSING_WAY = 0.02, UNFORESEEN_WAY = 0.05;

/* As a share of the radius: the overlap that is allowed under a heavy one, and the deepest with
 * which grains rest there. The deepest comes and goes, and with these it stays under 5 %. */
static const double PRESSED_OVERLAP = 0.028, DEEPEST_PRESSED_TO_REST = 0.045;

/* A lid can change the load within a timestep. So in following it, each substep counts as at least
 * this share of one. */
static const double PRESSED_PACE = 0.25;

/* The root of a lid's acceleration over gravity. With less, its swing on the grains is so little
 * damped that they must soften more slowly still. */
static const double LIGHT_LID = 5;

/* Times the usual iterations. With so many and longer steps, grains under a lid tremble less at
 * about the same cost, and so come to rest sooner. */
static const double PRESSED_ITERATIONS = 2;

/* Times the stiffness that the load would need in a usual column. A steady one needs about 2. */
static const double OVERDONE = 10;

/* Of the push out of an overlap. What throws a lid after that is real. */
static const double LEAST_PUSH_SHARE = 0.01;

/* A lid can load a grain with thousands of times its weight, and with far more as it lands. */
enum { MOST_PRESSED_SUBSTEPS = 256 };

/* One rests within these shares of a radius of one place, on bodies and on grains, which tremble,
 * while its mean force is within the third share of its push. */
static const double SLIDER_NEAR = 1e-6, SLIDER_NEAR_ON_GRAINS = 0.03, SLIDER_BALANCE = 0.01;

/* In sqrt(r/g): for how long. */
static const double SLIDER_DROWSE = 3;

/* A cosine. A surface that faces its direction less would have to go far to undo an overlap. */
static const double SLIDER_FACING = 0.5;

/* ---- Cohesion */

/* As a share of the smaller radius: its range, unless that is given. */
static const double USUAL_RANGE = 0.02;

/* A cosine. Points of one pair that face alike share one force, as the two ends of a rod do, or the
 * facets on both sides of a shallow crease. */
static const double ONE_BRIDGE = 0.9;

/* As a share of the thickness: the most that a rod is pressed in, to find its points that are near.
 */
static const double DEEPEST_PROBE = 0.1;

/* As a share of gravity. A grain that comes away with more soon goes too far to seem at rest. */
static const double FASTEST_PEELING = 0.1;

/* In sqrt(r/a), for a pull a: the longest step of grains. It is their default step under a gravity
 * as strong, and the pull then takes two steps to close the usual range. */
static const double COHESIVE_STEP = 0.1;

/* That is enough for the highest Bond number that can be given. */
static const double MOST_COHESIVE_STEPS = 100;

/* ---- Impacts */

/* As a share of gravity. Rounding and the last of a roll give approaches slower than this does. */
static const double LEAST_PRESSING = 0.01;

/* A sine: a surface whose normal is this near to level carries no weight. */
static const double UPRIGHT_WALL = 0.1;

/* In sqrt(g r). A rebound from ERP that is slower lifts a body by about a thousandth of r. */
static const double NOTABLE_REBOUND = 0.05;

/* As a share of the radius: the overlap at which a ball that passes a impact on meets the next. */
static const double CHAIN_OVERLAP = 1e-4;

/* As a share of the timestep. Where steps end at each landing, shorter hops can be followed. */
static const double SHORTEST_HOP = 0.125;

/* In m/s. Without gravity, this tells a impact from rounding. */
static const double SLOWEST_IMPACT = 1e-9;

/* Dead bodies would pass ever smaller struck back and forth. After so many, they move as one. */
enum { MOST_PASSES = 400 };

/* In units of gravity. What speeds a body up by more was an impact, and presses no longer. */
static const double HARDEST_PRESSING = 4;

/* A body comes into a hollow at up to this many times the speed at which that lifts it. */
static const double HOLLOW_APPROACH = 4;

/* ---- Looking ahead, where all timesteps are alike */

/* As a share of the thickness: the overlap at which a shortened step aims. */
static const double LANDING_OVERLAP = 0.01;

/* A cosine. A late touch will do if its normal has turned by no more than 14 degrees, as it can
 * within the limit on travel. */
static const double SAME_SIDE = 0.97;

/* A step that takes more than this share of a body's speed does not follow the drag. */
static const double STEEPEST_DRAG_LOSS = 0.1;

/* ---- The steps of bodies under `timestep: auto` */

/* Within the time of one step, and more for each body. Bodies that rattle could take any number. */
enum { MOST_CUTS = 50, MOST_CUTS_PER_BODY = 10 };

/* An obstacle is followed closely enough if it takes a few steps for each radian. */
static const double OBSTACLE_TURNING_SCALE = 2;

/* A swing needs more, since a body leaves it and lands on it at instants that its phase decides. */
static const double SWING_SCALE = 1;

/* The spring must be stable, and its swing is damped within a period. */
static const double SPRING_SCALE = 6;

/* As shares of the timestep: the step in which an impact passes one contact, the first step after a
 * change, and the shortest of any. */
static const double IMPACT_STEP = 1e-3, PROBING_STEP = 1.0 / 64, SHORTEST_STEP = 1e-6;

/* In m/s: what is left of a slip or a roll that has ended. */
static const double ENDED_SPEED = 2e-9;

/* As a share of what gravity adds in a step. A course leaves less slip than this where a body
 * grips. */
static const double SLIP_OF_COURSE = 0.1;

/* As a share of what the last step took off it: a slip or a roll that is smaller has ended too. */
static const double ENDED_SHARE = 1e-4;

/* An acceleration that changes by less than this share is steady. */
static const double STEADY_CHANGE = 1e-4;

/* A stretch of steady motion is simple, so it needs fewer steps than its length would suggest. */
static const double STRETCH_SCALE = 2.5;

/* As a share of the time so far. Two changes may come together by chance. */
static const double LEAST_STRETCH = 0.125;

/* A sine. A rod that is tilted more does not touch straight under its centre. */
static const double LEVEL_ROD = 0.01;

/* The end of a rod that tumbles must not go far into something in a step, however thin it is. */
static const double TUMBLING_SCALE = 5;

/* In timesteps, and as a share of the radius: no hole or ridge fits into such a way unseen. */
static const double LONGEST_QUIET_STEP = 8, LONGEST_QUIET_WAY = 0.5;

/* As a share of an acceleration: the most that it may have changed in the last step. */
static const double QUIET_CHANGE = 0.01;

/* As a share of the radius, and in radians: the ground ahead is the same plane within this. */
static const double SAME_PLANE = 1e-9;

/* As a share of the radius: the overlap that is aimed at, so that the contact is surely found. */
static const double ARRIVAL_OVERLAP = 1e-8;

/* As a share of the radius: the way over which the speed of a rod's approach is measured. */
static const double ROD_PROBE = 1e-6;

/* A way that takes more looks is given up, and the step ends where it has got to. */
enum { MOST_LOOKS = 200 };

/* A hit on something round is as far off its mark as the normal turns while it is late. */
static const double NORMAL_TURNING_SCALE = 0.6;

/* ---- Moving bodies out of an overlap */

/* A wedge or a row gives way a little in each round. What is left waits for the next step. */
enum { MOST_LIFT_ROUNDS = 16 };

/* A body leaves by itself if that takes fewer steps than this. */
static const double LEAVING_STEPS = 4;

/* As a share of the thickness: an overlap that nobody would notice. */
static const double SUNK = 1e-5;

/* As a share of the thickness. The look ahead keeps an ordinary impact farther off than this. */
static const double NEAREST_TO_WALL = 0.3;

/* A corner takes one round for each of its walls. A body that needs more is being crushed. */
enum { MOST_BACKSTOP_ROUNDS = 4 };

/* ---- The solvers */

/* The iterative solver overshoots by the first factor, to converge sooner. That keeps a pile of
 * grains trembling, so that its slopes wear away. */
static const double RELAXATION_OF_ODE = 1.3, RELAXATION_OF_GRAINS = 1;

/* An island with no more rows takes under a millisecond, and may last for ever. */
static const double FREE_ROWS = 100;

/* For all the larger ones together, in steps of such an island. */
static const double EXACT_ALLOWANCE = 2000;

/* Of a body on an obstacle: the load, and two each for friction and for the roll. */
enum { SURFACE_ROWS = 5 };

/* As a share of the weight. It grows fourfold with each retry. */
static const double RETRY_NUDGE = 1e-11;

/* The last nudge is then 1e-5 of the weight. */
enum { MOST_RETRIES = 10 };

/* ---- Sleep */

/* A grain is ready to sleep within this share of a radius of one place, after this many times
 * sqrt(r/g). It would fall seventeen times as far in that time. */
static const double SLEEP_NEAR = 0.03, DROWSE = 1;

/* In sqrt(g r). A grain that touches no other does not tremble, so this speed is a real roll. */
static const double ROLLING_ALONE = 1e-4;
/* As a share of its weight: an island sleeps only with forces that carry it as well as this, for it
 * will keep them. */
static const double IN_BALANCE = 0.005;

/* ---- Tumbling */

/* In radians: free turning is divided into parts that wobble by no more than this, which keeps the
 * energy to about 1e-4. The limit on their number only bounds the work for an absurd spin. */
static const double WIDEST_WOBBLE = 0.03;
enum { MOST_WOBBLES = 1000 };

/* ---- The contacts of clumps among bodies */

/* As a share of the impulses: a sweep that changes them by less is the last. ODE's solver has the
 * last word, so what is left is only an error in the bounds of friction. */
static const double COUPLED_TOLERANCE = 1e-6;
enum { MOST_COUPLED_SWEEPS = 300 };

/* As a share of its bound: a roll that so little more torque would stop is taken to be held. */
static const double HELD_ROLL = 1e-3;

#include <getopt.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__ARMEL__)
#include <sys/auxv.h>
#endif

#include "core/context.h"
#include "harness.h"

typedef struct {
  const char *name;
  const Test *tests;
  bool per_isa; /* threads and CUDA add nothing to it */
} Suite;

static const Suite suites[] = {
    {"peers", peer_tests, true},        {"rows", row_tests, true},
    {"border", border_tests, false},    {"canny", canny_tests, false},
    {"rank", rank_tests, false},        {"scale", scale_tests, false},
    {"tensor", tensor_tests, false},    {"parts", part_tests, false},
    {"contours", contour_tests, false}, {"edges", edge_tests, true},
};

/* The instruction sets of all builds, so that one that is missing here shows as skipped. */
static const char *const paths[] = {"scalar",       "portable", "sse4",    "avx2", "avx512",
                                    "avx512_simde", "neon",     "threads", "cuda", "cuda-staged"};

enum {
  N_CUDA_PATHS = 2, /* the last ones, which run only when they are named */
};

static struct {
  const char *path, *suite;
  Effort effort;
  bool bench;
  uint64_t seed;
} options = {.effort = EFFORT_NORMAL, .seed = 1};

static char description[512];
static jmp_buf test_end;
static uint64_t random_state;
static const char *reason_to_skip;
static int n_run, n_failed;
long n_checks;

void describe(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(description, sizeof description, format, arguments);
  va_end(arguments);
}

void fail(const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  printf("# ");
  vprintf(format, arguments);
  printf("\n# in the case: %s\n", description);
  va_end(arguments);
  longjmp(test_end, 1);
}

void skip(const char *reason)
{
  reason_to_skip = reason;
  longjmp(test_end, 1);
}

static void report_crash(int number)
{
  static const char words[] = "Bail out! Crashed in the case: ";
  if (write(STDOUT_FILENO, words, sizeof words - 1) > 0)
    (void)!write(STDOUT_FILENO, description, strlen(description));
  (void)signal(number, SIG_DFL);
}

void random_start(uint64_t seed)
{
  random_state = seed;
}

uint32_t random_bits(void)
{
  random_state = random_state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((random_state ^ random_state >> 22) >> 32);
}

int random_in(int low, int high)
{
  return (int)(low + random_bits() % ((int64_t)high - low + 1));
}

EkColor random_color(void)
{
  EkColor color;
  for (int c = 0; c < 4; c++) {
    const int unused_bits = random_in(0, 3) ? random_in(16, 26) : 0;
    color.u[c] = random_bits() >> unused_bits;
  }
  return color;
}

int by_effort(const Path *path, int quick, int normal, int full)
{
  return path->effort == EFFORT_QUICK ? quick : path->effort == EFFORT_NORMAL ? normal : full;
}

typedef struct {
  void (*task)(void *data, int index);
  void *data;
  atomic_int left;
} Tasks;

static void *take_tasks(void *user)
{
  Tasks *tasks = user;
  for (int index; (index = --tasks->left) >= 0;)
    tasks->task(tasks->data, index);
  return NULL;
}

/* Last band first, so that nothing can rely on their order. Most calls stay on this thread, since
 * starting one costs more than a small case. */
static void run_tasks(void *user, void (*task)(void *, int), void *data, int count)
{
  unsigned *calls = user;
  Tasks tasks = {task, data, count};
  pthread_t other;
  const bool started = ++*calls % 7 == 0 && pthread_create(&other, NULL, take_tasks, &tasks) == 0;
  take_tasks(&tasks);
  if (started)
    pthread_join(other, NULL);
}

/* Asked of the CPU itself, so that a fault in the library's detection cannot hide a path. */
static bool cpu_has(const char *name)
{
  bool has_vectors = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
#if defined(__x86_64__)
  const unsigned with_avx2 = bit_AVX2 | bit_BMI | bit_BMI2;
  const unsigned avx512_in_b = bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL;
  const unsigned avx512_in_c = bit_AVX512VBMI | bit_AVX512VBMI2 | bit_AVX512VNNI;
  volatile unsigned last_leaf, a, b, c, d, features; /* as in core/isa.c */
  __cpuid(0, last_leaf, b, c, d);
  __cpuid(1, a, b, features, d);
  __cpuid_count(7, 0, a, b, c, d);
  if (strcmp(name, "sse4") == 0)
    return features & bit_SSE4_1;
  if (strcmp(name, "avx2") == 0 || strcmp(name, "avx512_simde") == 0)
    return (features & bit_OSXSAVE) && (features & bit_F16C) && last_leaf >= 7 &&
           (b & with_avx2) == with_avx2;
  if (strcmp(name, "avx512") == 0)
    return cpu_has("avx2") && (b & avx512_in_b) == avx512_in_b && (c & avx512_in_c) == avx512_in_c;
#elif defined(__AARCH64EL__)
  if (strcmp(name, "neon") == 0)
    return true;
#elif defined(__ARMEL__)
  has_vectors = getauxval(AT_HWCAP) & HWCAP_ARM_NEON;
#endif
  return strcmp(name, "scalar") == 0 || (strcmp(name, "portable") == 0 && has_vectors);
}

/* By the build's options, so that a fault in the list of instruction sets cannot hide one either.
 */
static bool is_wanted(const char *name)
{
  static const char *const wanted[] = {"scalar", WANTED_ISAS};
  for (int i = 0; i < EK_COUNT(wanted); i++)
    if (strcmp(name, wanted[i]) == 0)
      return true;
  return false;
}

/* Returns why the path cannot run here, or NULL. */
static const char *open_path(Path *path)
{
  static unsigned parallel_calls;
  setenv("EDGEKIT_CPU", path->name, 1);
  path->context = ek_context_new();
  CHECK(path->context);

  if (strcmp(path->name, "threads") == 0) {
    CHECK_OK(path, ek_context_use_threads(path->context, 7, run_tasks, &parallel_calls));
    path->context->min_band_work = 1;
    return NULL;
  }
  if (strncmp(path->name, "cuda", 4) == 0) {
    if (!HAVE_CUDA)
      return "not in this build";
    path->on_device = strcmp(path->name, "cuda") == 0;
    pictures_keep_samples_aligned = path->on_device;
    CHECK_OK(path, ek_context_use_cuda(path->context, device_context(), NULL));
    return NULL;
  }
  const bool detected = strcmp(ek_context_backend(path->context), path->name) == 0;
  describe("the library runs on %s", ek_context_backend(path->context));
  CHECK(detected == (cpu_has(path->name) && is_wanted(path->name)));
  return detected ? NULL : cpu_has(path->name) ? "not in this build" : "not on this CPU";
}

static bool passes(const Test *test, const Path *path)
{
  reason_to_skip = NULL;
  if (setjmp(test_end))
    return reason_to_skip != NULL;
  n_checks = 0;
  random_start(options.seed);
  describe("%s", test->name);
  test->run(path);
  if (n_checks == 0)
    fail("it checked nothing");
  return true;
}

static void report(bool passed, const Path *path, const char *suite, const char *test,
                   const char *skipped)
{
  n_failed += !passed;
  printf("%s %d - %s/%s/%s%s%s\n", passed ? "ok" : "not ok", ++n_run, path->name, suite, test,
         skipped ? " # SKIP " : "", skipped ? skipped : "");
}

/* On a path that cannot run, the whole suite counts as one skipped test. */
static void run_suite(const Path *path, const Suite *suite, const char *obstacle)
{
  if (suite->per_isa && (strcmp(path->name, "threads") == 0 || strncmp(path->name, "cuda", 4) == 0))
    return;
  for (const Test *test = suite->tests; test->name; test++) {
    if (test->once && strcmp(path->name, "scalar") != 0)
      continue;
    if (obstacle) {
      report(true, path, suite->name, "all", obstacle);
      return;
    }
    const bool passed = passes(test, path);
    pictures_free();
    report(passed, path, suite->name, test->name, reason_to_skip);
  }
}

static void run_path(const char *name)
{
  Path path = {.name = name, .effort = options.effort, .bench = options.bench};
  if (setjmp(test_end)) {
    printf("Bail out! The path %s does not start\n", name);
    exit(EXIT_FAILURE);
  }
  const char *obstacle = open_path(&path);
  for (const Suite *suite = suites; suite < suites + EK_COUNT(suites); suite++)
    if (!options.suite || strcmp(options.suite, suite->name) == 0)
      run_suite(&path, suite, obstacle);
  ek_context_free(path.context);
}

static bool parse_options(int argc, char **argv)
{
  static const struct option known[] = {
      {"path", required_argument, NULL, 'p'},   {"suite", required_argument, NULL, 's'},
      {"effort", required_argument, NULL, 'e'}, {"seed", required_argument, NULL, 'r'},
      {"bench", no_argument, NULL, 'b'},        {0}};
  for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
    if (option == 'p')
      options.path = optarg;
    else if (option == 's')
      options.suite = optarg;
    else if (option == 'b')
      options.bench = true;
    else if (option == 'r')
      options.seed = strtoull(optarg, NULL, 0);
    else if (option == 'e' && strcmp(optarg, "quick") == 0)
      options.effort = EFFORT_QUICK;
    else if (option == 'e' && strcmp(optarg, "full") == 0)
      options.effort = EFFORT_FULL;
    else if (option != 'e' || strcmp(optarg, "normal") != 0)
      return false;
  }
  return optind == argc;
}

static bool is_chosen(int path)
{
  if (options.path)
    return strcmp(options.path, paths[path]) == 0;
  return path < EK_COUNT(paths) - N_CUDA_PATHS;
}

int main(int argc, char **argv)
{
  if (argc == 2 && strcmp(argv[1], "--list") == 0) {
    for (int s = 0; s < EK_COUNT(suites); s++)
      if (!suites[s].per_isa)
        puts(suites[s].name);
    return EXIT_SUCCESS;
  }
  if (!parse_options(argc, argv)) {
    printf("usage: %s [--path NAME] [--suite NAME] [--effort quick|normal|full] "
           "[--seed N] [--bench]\n",
           argv[0]);
    return EXIT_FAILURE;
  }
  (void)setvbuf(stdout, NULL, _IOLBF, 0);
  (void)signal(SIGSEGV, report_crash);

  for (int i = 0; i < EK_COUNT(paths); i++)
    if (is_chosen(i))
      run_path(paths[i]);
  if (!n_run)
    puts("Bail out! No test has that path and suite");
  printf("1..%d\n", n_run);
  return n_failed || !n_run ? EXIT_FAILURE : EXIT_SUCCESS;
}

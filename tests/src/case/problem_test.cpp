#include "src/case/problem.hpp"

#include <sstream>

#include "src/case/shipped.hpp"
#include "tests/io/problem/refusal.hpp"

namespace squall {
namespace {

using Overrides = std::vector<std::string>;

constexpr const char* plain = R"([mesh]
lower = [0, -1]
upper = [2, 1]
cells = [32, 16]
[initial]
density = "1 + x"
pressure = 2
[boundary]
all = "outflow"
[time]
end = 1
)";

Problem with(const Overrides& overrides) { return parse_problem(plain, "a.toml", overrides); }

auto refused(const Overrides& overrides, std::initializer_list<std::string_view> parts) {
  return is_refused([&] { with(overrides); }, parts);
}

auto text_refused(const std::string& text, std::initializer_list<std::string_view> parts) {
  return is_refused([&] { parse_problem(text, "a.toml"); }, parts);
}

std::string criteria(const Overrides& overrides) {
  Overrides all{"refine.levels=1"};
  all.insert(all.end(), overrides.begin(), overrides.end());
  const Problem problem = with(all);
  std::ostringstream text;
  for (const auto& [field, threshold] : problem.flow.refine.criteria) text << field << threshold;
  return text.str();
}

TEST(Problem, FillsInDefaults) {
  const Problem problem = with({});
  EXPECT_EQ(problem.name, "a");
  EXPECT_EQ(problem.flow.box.dimension, 2);
  EXPECT_EQ(problem.flow.box.cells, (Index{32, 16, 1}));
  EXPECT_EQ(problem.flow.box.lower, (Point{0, -1, 0}));
  EXPECT_EQ(problem.flow.initial.density.evaluate({3, 0, 0}, 0), 4);
  EXPECT_EQ(problem.time.end, 1);
  for (const char* line : {"gamma = 1.4\n", "cfl = 0.9\n", "velocity = [0.0, 0.0]\n",
                           "density = \"1 + x\"\n", "all = \"outflow\"\n", "snapshots = true\n"}) {
    EXPECT_NE(problem.complete_text.find(line), std::string::npos) << line;
  }
}

TEST(Problem, StoresEachKeyInItsPlace) {
  const Problem problem = with(
      {"constants={g = '5/3', n = 'gamma*3'}", "fluid.gamma=g", "solver.precision=Single",
       "solver.riemann=HLLC", "solver.cfl=1", "solver.subcycle=false", "time.max_steps=round(n)",
       "initial.deposit=[{energy=3, center=[1,0], radius=0.5}, {energy=1, center=[0,0]}]",
       "output.every=0.5", "output.history_steps=1e3", "output.integrals={b = 'density*x', a = 1}",
       "output.line=[{name='p', from=[0,0], to=[2,1]}, {name='q', from=[0,0], to=[1,1]}]",
       "output.line.p.points=9"});
  EXPECT_EQ(problem.flow.gamma, 5.0 / 3);
  EXPECT_EQ(problem.flow.scheme.precision, Precision::single_precision);
  EXPECT_EQ(problem.flow.scheme.cfl, 1);
  EXPECT_FALSE(problem.flow.scheme.subcycle);
  EXPECT_EQ(problem.time.max_steps, 5);
  EXPECT_EQ(problem.flow.deposits.at(0).energy, 3);
  EXPECT_EQ(problem.flow.deposits.at(0).center, (Point{1, 0, 0}));
  EXPECT_EQ(problem.flow.deposits.at(0).radius, 0.5);
  EXPECT_EQ(problem.flow.deposits.at(1).radius, 0);
  EXPECT_EQ(problem.output.every, 0.5);
  EXPECT_EQ(problem.output.history_steps, 1000);
  EXPECT_EQ(
      problem.output.integrals.at(0).integrand.substitute({{"density", 2}}).evaluate({3, 0, 0}, 0),
      6);
  EXPECT_EQ(problem.output.lines.at(0).to, (Point{2, 1, 0}));
  EXPECT_EQ(problem.output.lines.at(0).points, 9);
  EXPECT_EQ(problem.output.lines.at(1).points, std::nullopt);
}

TEST(Problem, ChoosesRefinementCriteria) {
  EXPECT_EQ(criteria({}), "density0.1pressure0.1");
  EXPECT_EQ(criteria({"refine.levels=0"}), "");
  EXPECT_EQ(criteria({"refine.on=[]"}), "");
  EXPECT_EQ(criteria({"refine.region=[{inside = 'x < 1'}]"}), "");
  EXPECT_EQ(criteria({"refine.threshold=0.3"}), "density0.3pressure0.3");
  EXPECT_EQ(criteria({"refine.on=['Vorticity', 'density']"}), "vorticity0.05density0.1");
  EXPECT_EQ(criteria({"refine.on={pressure = 0.2}"}), "pressure0.2");
}

TEST(Problem, ReadsRegions) {
  const Overrides overrides{
      "refine.levels=3",
      "refine.region=[{inside = 1, max_level = 1}, {inside = 'x < t'}, {inside = 1, level = 2}]"};
  const std::vector<RefineRegion> regions = with(overrides).flow.refine.regions;
  ASSERT_EQ(regions.size(), 3U);
  EXPECT_EQ(std::pair(regions[0].min_level, regions[0].max_level), std::pair(0, 1));
  EXPECT_EQ(std::pair(regions[1].min_level, regions[1].max_level), std::pair(3, level_capacity));
  EXPECT_EQ(regions[2].min_level, 2);
  EXPECT_TRUE(refused({overrides[1]}, {"refine.levels: missing"}));
  EXPECT_TRUE(refused({overrides[1], "refine.levels=1"}, {"region[2].level: 2 is above"}));
  EXPECT_TRUE(with({overrides[1], "refine.levels=0"}).flow.refine.regions.empty());
}

TEST(Problem, LetsTheMostSpecificBoundaryWin) {
  const FlowCase flow = with({"boundary.x_lower=inflow", "boundary.x_lower.pressure=5 + t",
                              "boundary.x=slip", "boundary.all=periodic"})
                            .flow;
  EXPECT_EQ(flow.boundaries[0].type, BoundaryType::inflow);
  EXPECT_EQ(flow.boundaries[0].key, "boundary.x_lower");
  EXPECT_EQ(flow.boundaries[0].state.pressure.evaluate({}, 1), 6);
  EXPECT_EQ(flow.boundaries[0].state.density.evaluate({2, 0, 0}, 0), 3);
  EXPECT_EQ(flow.boundaries[1].type, BoundaryType::slip);
  EXPECT_EQ(flow.box.periodic, (std::array{false, true, false}));
}

TEST(Problem, PointsUnknownKeysToTheirPlace) {
  EXPECT_TRUE(
      text_refused(std::string(plain) + "gamma = 2", {"a.toml:12: time.gamma: ", "[fluid]"}));
  EXPECT_TRUE(text_refused("[mesh]\ncels = [16]", {"a.toml:2: mesh.cels: ", "mean \"cells\""}));
  EXPECT_TRUE(text_refused("[boundaries]", {"mean \"boundary\""}));
  EXPECT_TRUE(text_refused("[[output.line]]\npionts = 2", {"line[0].pionts", "mean \"points\""}));
  EXPECT_TRUE(refused({"time.stop=1"}, {"--set: time.stop: ", "end and max_steps"}));
  EXPECT_TRUE(text_refused("\n[mesh]\ncells = [16]", {"a.toml:2: mesh.lower: missing"}));
  EXPECT_TRUE(is_refused([] { load_problem("vortex", {"constants.strenght=1"}, Communicator()); },
                         {"mean \"strength\""}));
}

TEST(Problem, RefusesBadValues) {
  const std::vector<std::pair<Overrides, const char*>> cases{
      {{"mesh.cells=[100, 16]"}, "mesh.cells[0]: 100 is not a multiple of 16; use 96 or 112"},
      {{"mesh.cells=[16, 8]"}, "use 16"},
      {{"mesh.cells=[0, 16]"}, "out of range"},
      {{"mesh.cells=[4294967312, 16]"}, "out of range"},
      {{"mesh.cells=[16.5, 16]"}, "not a whole number"},
      {{"mesh.cells=[1073741824, 1073741824]"}, "memory"},
      {{"mesh.cells=64"}, "found 64; expected a list"},
      {{"mesh.lower=[0, 0,5]"}, "found a list of 3; expected a list of 2"},
      {{"mesh.upper=[0, 1]"}, "greater than lower"},
      {{"mesh.upper=[1e200, 1e200]"}, "other units"},
      {{"mesh.lower=[1e15, 0]", "mesh.upper=['1e15 + 1', 1]"}, "round-off"},
      {{"refine.levels=26"}, "use at most 25"},
      {{"refine.on=['density', 'density']"}, "twice"},
      {{"refine.on={density = 0.1}", "refine.threshold=1"}, "already gives"},
      {{"refine.region=[{inside = 1}]", "refine.threshold=1"}, "add on ="},
      {{"refine.levels=2", "refine.region=[{inside = 1, level = 2, max_level = 1}]"},
       "above max_level"},
      {{"mesh={cells = [16], lower = [0], upper = [1]}", "refine.on=['vorticity']"}, "1D"},
      {{"fluid.gamma=1"}, "above 1"},
      {{"fluid.gamma=g", "constants.g=gamma"}, "g -> gamma -> g"},
      {{"solver.cfl=1.01"}, "at most 1"},
      {{"solver.riemann=hlc"}, "mean \"hllc\""},
      {{"solver.subcycle=1"}, "true or false"},
      {{"constants.gamma=2"}, "[fluid]"},
      {{"constants.density=2"}, "already has a meaning"},
      {{"constants.my-name=2"}, "cannot use this name"},
      {{"constants.c=x", "time.end=c"}, "x through the constant c"},
      {{"time.end=noise(1)"}, "one fixed number"},
      {{"time={}"}, "nothing ends the run"},
      {{"initial.density=z"}, "the mesh is 2D"},
      {{"initial.pressure=density"}, "only integrals"},
      {{"initial.density=true"}, "expected a number"},
      {{"boundary={x = 'slip'}"}, "y_lower has no boundary"},
      {{"boundary.z=slip"}, "no such side"},
      {{"boundary.y_upper=periodic"}, "boundary.y_upper: y_upper is periodic but y_lower is not"},
      {{"boundary.x=periodic", "boundary.x_upper=slip"}, "boundary.x_upper: x_lower is periodic"},
      {{"boundary.all.density=1"}, "only an inflow"},
      {{"output.every=1e-9"}, "limit of 99999"},
      {{"output.integrals.every=0.5"}, "a key of [output]"},
      {{"output.integrals.mass=1"}, "history.csv"},
      {{"output.integrals={'a,b' = 1}"}, "cannot be a name"}};
  for (const auto& [overrides, part] : cases)
    EXPECT_TRUE(refused(overrides, {part})) << overrides.back();
}

TEST(Problem, RefusesBadLines) {
  const std::string two =
      "output.line=[{name = 'a', from = [0, 0], to = [1, 0]}, {name = 'b', from = [0, 0], to = [1, "
      "0]}]";
  for (const auto& [change, part] :
       std::vector<std::pair<std::string, const char*>>{{"name=../b", "cannot be a name"},
                                                        {"name=''", "cannot be a name"},
                                                        {"name=A", "same file"},
                                                        {"name=a_00001", "same file"},
                                                        {"to=[3, 0]", "outside the box"},
                                                        {"to=[0, 0]", "where it starts"},
                                                        {"points=1", "out of range"},
                                                        {"points=1e9", "out of range"}}) {
    EXPECT_TRUE(refused({two, "output.line.b." + change}, {"output.line[1].", part})) << change;
  }
}

TEST(Problem, ReadsFilesAsWindowsSavesThem) {
  std::string text = "\xef\xbb\xbf";
  for (const char letter : std::string(plain))
    text += letter == '\n' ? "\r\n" : std::string{letter};
  const Problem problem = parse_problem(text, "a.toml");
  EXPECT_EQ(problem.complete_text, with({}).complete_text);
  EXPECT_EQ(problem.origins, with({}).origins);
}

TEST(Problem, LocatesTheNearestKeyThatWasGiven) {
  const Problem problem = with({"boundary.x=inflow"});
  EXPECT_EQ(locate(problem, {"initial.density", "bad"}), "a.toml:6: initial.density: bad");
  EXPECT_EQ(locate(problem, {"initial.velocity[1]", "bad"}), "a.toml:5: initial.velocity[1]: bad");
  EXPECT_EQ(locate(problem, {"boundary.x.pressure", "bad"}), "--set: boundary.x.pressure: bad");
  EXPECT_EQ(locate(problem, {"refine.levels", "bad"}), "a.toml: refine.levels: bad");
  EXPECT_EQ(locate(problem, {"--device", "bad"}), "--device: bad");
}

TEST(Problem, CompleteTextLoadsToItself) {
  std::vector<Problem> problems{
      with({"boundary.x=inflow", "refine.levels=2", "refine.on=['density', 'vorticity']"}),
      with({"refine.levels=1", "refine.region=[{inside = 'x < 1'}]", "output.line=[]"}),
      with({"refine.levels=1", "refine.on={}"})};
  for (const ShippedProblem& shipped : shipped_problems()) {
    problems.push_back(parse_problem(shipped.text, std::string(shipped.name)));
  }
  for (const Problem& problem : problems) {
    EXPECT_EQ(parse_problem(problem.complete_text, "b").complete_text, problem.complete_text);
  }
}

TEST(ProblemParallel, EveryRankGetsTheProblemOrTheError) {
  const auto load = [](const char* name) { return load_problem(name, {}, Communicator()); };
  EXPECT_EQ(load("sod").flow.box.cells[0], 256);
  EXPECT_TRUE(is_refused([&] { load("sedov3d"); }, {"no such file", "mean \"sedov-3d\""}));
  EXPECT_TRUE(is_refused([&] { load("."); }, {"folder"}));
}

TEST(Shipped, EachHasASummary) {
  for (const ShippedProblem& shipped : shipped_problems()) {
    EXPECT_TRUE(shipped.text.starts_with(std::string("# ").append(shipped.summary) + "\n"));
    EXPECT_GT(shipped.summary.size(), 20U) << shipped.name;
  }
  EXPECT_TRUE(is_refused([] { shipped_problem("kelvin"); }, {"mean \"kelvin-helmholtz\""}));
}

}  // namespace
}  // namespace squall

#pragma once

namespace kinescope {

class Racer;
class Workbench;

/// Planners on the Plan tab's problem over many seeds: a row for each, with every measure's median
/// beside a plot of its seeds.
void draw_race_panel(Workbench& bench, Racer& racer);

}  // namespace kinescope

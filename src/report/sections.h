/* The writers of the report's sections. One that has nothing to say, or is cancelled, begins none.
 */
#pragma once

#include "report/section.h"

void ts_write_timeline_section (TsSection *section);
void ts_write_findings_section (TsSection *section);
void ts_write_breakdown_section (TsSection *section);
void ts_write_summary_section (TsSection *section);
void ts_write_tail_section (TsSection *section);
void ts_write_path_section (TsSection *section);
void ts_write_profile_section (TsSection *section);
void ts_write_table_section (TsSection *section);
void ts_write_comparison_section (TsSection *section);

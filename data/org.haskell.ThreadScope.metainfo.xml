<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.haskell.ThreadScope</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>BSD-3-Clause</project_license>
  <name>ThreadScope</name>
  <summary>See what a Haskell program’s threads and garbage collector did</summary>
  <description>
    <p>
      ThreadScope shows a GHC eventlog as a timeline, and says what is wrong with the run: idle
      cores, long collections, wasted sparks, blocked threads, hot code or a growing heap.
    </p>
    <p>
      It opens logs that are finished or still being written, and shows their time and heap
      profiles, and recordings by Linux perf, on the same timeline.
    </p>
  </description>
  <launchable type="desktop-id">org.haskell.ThreadScope.desktop</launchable>
  <provides>
    <binary>threadscope</binary>
    <mediatype>application/x-ghc-eventlog</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>

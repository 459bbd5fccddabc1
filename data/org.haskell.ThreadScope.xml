<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-ghc-eventlog">
    <comment>GHC eventlog</comment>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.eventlog"/>
    <magic>
      <match type="string" offset="0" value="hdrbhetb"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-gzip-ghc-eventlog">
    <comment>GHC eventlog (gzip-compressed)</comment>
    <sub-class-of type="application/gzip"/>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.eventlog.gz"/>
  </mime-type>
  <mime-type type="application/x-xz-ghc-eventlog">
    <comment>GHC eventlog (xz-compressed)</comment>
    <sub-class-of type="application/x-xz"/>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.eventlog.xz"/>
  </mime-type>
  <mime-type type="application/x-zstd-ghc-eventlog">
    <comment>GHC eventlog (zstd-compressed)</comment>
    <sub-class-of type="application/zstd"/>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.eventlog.zst"/>
  </mime-type>
  <mime-type type="text/x-ghc-heap-profile">
    <comment>GHC heap profile</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.hp"/>
    <magic>
      <match type="string" offset="0" value="JOB &quot;"/>
    </magic>
  </mime-type>
  <!-- Python's and Go's profilers also write .prof files, so the content decides, not the name. -->
  <mime-type type="text/x-ghc-profile">
    <comment>GHC time and allocation profile</comment>
    <sub-class-of type="text/plain"/>
    <icon name="org.haskell.ThreadScope"/>
    <magic priority="60">
      <match type="string" offset="0:64" value="Time and Allocation Profiling Report"/>
      <match type="string" offset="0" value="Retainer Profiling:"/>
      <match type="string" offset="0" value="{\n&quot;program&quot;: &quot;"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-compressed-ghc-profile">
    <comment>GHC profile (compressed)</comment>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.hp.gz"/>
    <glob pattern="*.hp.xz"/>
    <glob pattern="*.hp.zst"/>
    <glob pattern="*.prof.gz"/>
    <glob pattern="*.prof.xz"/>
    <glob pattern="*.prof.zst"/>
  </mime-type>
</mime-info>

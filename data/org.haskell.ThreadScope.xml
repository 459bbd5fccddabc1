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
</mime-info>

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
  <mime-type type="application/x-compressed-ghc-eventlog">
    <comment>Compressed GHC eventlog</comment>
    <icon name="org.haskell.ThreadScope"/>
    <glob pattern="*.eventlog.gz"/>
    <glob pattern="*.eventlog.xz"/>
    <glob pattern="*.eventlog.zst"/>
  </mime-type>
</mime-info>

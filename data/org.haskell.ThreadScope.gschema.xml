<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="threadscope">
  <schema id="org.haskell.ThreadScope" path="/org/haskell/ThreadScope/">
    <key name="window-width" type="i">
      <default>0</default>
      <summary>Width of the window</summary>
      <description>In pixels, or 0 to let ThreadScope choose.</description>
    </key>
    <key name="window-height" type="i">
      <default>0</default>
      <summary>Height of the window</summary>
      <description>In pixels, or 0 to let ThreadScope choose.</description>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximised</summary>
    </key>
    <key name="sidebar-visible" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="sidebar-page" type="s">
      <default>''</default>
      <summary>The page that the sidebar shows</summary>
    </key>
    <key name="sidebar-width" type="i">
      <default>0</default>
      <summary>Width of the sidebar</summary>
      <description>In pixels, or 0 to let ThreadScope choose.</description>
    </key>
    <key name="panels-height" type="i">
      <default>0</default>
      <summary>Height of the panels</summary>
      <description>In pixels, or 0 to let ThreadScope choose.</description>
    </key>
    <key name="event-labels" type="b">
      <default>false</default>
      <summary>Whether events have their text beside them</summary>
    </key>
    <key name="black-and-white" type="b">
      <default>false</default>
      <summary>Whether the timeline is drawn in black and white</summary>
    </key>
    <key name="span-prefixes" type="(ss)">
      <default>('START', 'STOP')</default>
      <summary>How the messages that start and stop a span begin</summary>
    </key>
    <key name="source-folders" type="as">
      <default>[]</default>
      <summary>Folders in which to look for source files</summary>
    </key>
    <key name="editor-command" type="s">
      <default>''</default>
      <summary>The command that opens a source file</summary>
      <description>%f is the file, %l the line and %c the column. Empty for the desktop’s text editor.</description>
    </key>
    <key name="record-program" type="s">
      <default>''</default>
      <summary>The program to record</summary>
    </key>
    <key name="record-arguments" type="s">
      <default>''</default>
      <summary>Its arguments, quoted as in a shell</summary>
    </key>
    <key name="record-folder" type="s">
      <default>''</default>
      <summary>The folder in which it runs</summary>
    </key>
    <key name="record-log" type="s">
      <default>''</default>
      <summary>The file to record to</summary>
    </key>
    <key name="record-capabilities" type="s">
      <default>'0'</default>
      <summary>Its capabilities: 0 for its own choice, or -1 for one a core</summary>
    </key>
    <key name="record-heap-profile" type="s">
      <default>''</default>
      <summary>What its heap profile is broken down by</summary>
    </key>
    <key name="record-sparks" type="b">
      <default>false</default>
      <summary>Whether every spark is recorded</summary>
    </key>
    <key name="record-time-profile" type="b">
      <default>false</default>
      <summary>Whether a time profile is recorded</summary>
    </key>
    <key name="record-live" type="b">
      <default>false</default>
      <summary>Whether a recording is watched live</summary>
    </key>
    <key name="record-perf" type="b">
      <default>false</default>
      <summary>Whether Linux perf records the program too</summary>
    </key>
    <key name="record-flush" type="b">
      <default>false</default>
      <summary>Whether a live recording is flushed every second</summary>
    </key>
  </schema>
</schemalist>

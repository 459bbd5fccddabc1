<?xml version="1.0" encoding="UTF-8"?>
<!-- Windows fill the screen and take the focus, and every key and button reaches them. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard/>
  <mouse>
    <context name="Client">
      <mousebind button="Left" action="Press"><action name="Focus"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application name="threadscope" type="normal"><maximized>yes</maximized></application>
    <application class="*"><focus>yes</focus></application>
  </applications>
</openbox_config>

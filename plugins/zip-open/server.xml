<?xml version="1.0" encoding="UTF-8"?>
<!-- Tomcat fills in each ${...} from the system properties that the plugin passes. -->
<Server port="-1">
  <Listener className="org.apache.catalina.core.JreMemoryLeakPreventionListener"/>
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="${lab.port}" acceptCount="1024"/>
    <!-- Threads of its own let it answer while every request thread is stuck. -->
    <Connector address="127.0.0.1" port="${lab.statusPort}" minSpareThreads="1" maxThreads="2"/>
    <Engine name="Catalina" defaultHost="localhost"
            backgroundProcessorDelay="${lab.backgroundProcessorDelay}">
      <Valve className="StatusValve"/>
      <Host name="localhost" autoDeploy="false" deployOnStartup="false">
        <Context path="" docBase="${lab.application}" failCtxIfServletStartFails="true">
          <Resources cacheTtl="${lab.cacheTtl}" archiveIndexStrategy="${lab.archiveIndexStrategy}"/>
          <JarScanner scanClassPath="false"/>
          <Manager pathname=""/>
        </Context>
      </Host>
    </Engine>
  </Service>
</Server>

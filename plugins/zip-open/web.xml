<?xml version="1.0" encoding="UTF-8"?>
<!-- Not scanning the jars for annotations shortens the start, and changes nothing after it. -->
<web-app xmlns="http://xmlns.jcp.org/xml/ns/javaee" version="4.0" metadata-complete="true">
  <absolute-ordering/>
  <servlet>
    <servlet-name>tokens</servlet-name>
    <servlet-class>TokenServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>tokens</servlet-name>
    <url-pattern>/token</url-pattern>
  </servlet-mapping>
</web-app>

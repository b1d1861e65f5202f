"""Tomcat's manager: deploys web applications, in Java."""

import html
import io
import re
import zipfile

from benchmarks.census.subject import PASSWORD, Plant, Subject, Visitor

SCRIPT = """
    export CATALINA_HOME=/usr/share/tomcat10 CATALINA_BASE=$DATA
    mkdir -p $DATA/conf $DATA/webapps $DATA/temp $DATA/logs
    cp $CATALINA_HOME/etc/web.xml $CATALINA_HOME/etc/catalina.properties $DATA/conf
    cat > $DATA/conf/tomcat-users.xml <<END
    <tomcat-users>
      <user username="ila" password="$PASSWORD" roles="manager-gui,manager-script"/>
    </tomcat-users>
    END
    cat > $DATA/conf/server.xml <<END
    <Server port="-1"><Service name="Catalina">
      <Connector address="127.0.0.1" port="$PORT"/>
      <Engine name="Catalina" defaultHost="localhost">
        <Realm className="org.apache.catalina.realm.MemoryRealm"/>
        <Host name="localhost" appBase="webapps" autoDeploy="false">
          <Context path="/manager" docBase="/usr/share/tomcat10-admin/manager" privileged="true"/>
        </Host>
      </Engine>
    </Service></Server>
    END
    exec $CATALINA_HOME/bin/catalina.sh run
"""
PAGE = '<% session.setAttribute("a", 1); %><p>Tea at <%= java.time.Instant.now() %></p>'


def client(ask: Visitor) -> None:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as war:
        war.writestr("index.jsp", PAGE)
        war.writestr("menu.txt", "green")
    ask("GET /manager/text/list", 401)
    ask.auth = "ila", PASSWORD
    ask("PUT /manager/text/deploy?path=/shop", data=archive.getvalue())
    ask("GET /shop", 302)
    ask("GET /shop/")
    ask(
        "GET /shop/menu.txt",
        304,
        headers={"If-None-Match": ask("GET /shop/menu.txt").headers["ETag"]},
    )
    ask("GET /manager/text/list")
    ask("GET /manager/text/sessions?path=/shop")
    page = ask("GET /manager/html").text
    stop = re.search(r'action="([^"]*stop[^"]*path=[^"]*shop[^"]*=(\w{32}))"', page)
    ask.secret(stop[2])
    ask(f"POST {html.unescape(stop[1])}")
    ask("GET /shop/", 404)
    ask("GET /manager/text/undeploy?path=/shop")


PLANTS = (
    Plant("GET /shop/", r"Tea at 20\d\d", "Tea at 2019"),
    Plant("GET /shop/menu.txt", "green", "black"),
    Plant("GET /manager/html", "Undeploy", "Remove"),
)
PACKAGES = "tomcat10", "tomcat10-admin"
SUBJECT = Subject("tomcat", "apt", PACKAGES, SCRIPT, client, PLANTS)

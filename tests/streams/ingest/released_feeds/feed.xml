<?xml version="1.0"?>
<!-- Fictional. Release 0.1.0 ingested this file into news.sqlite.xz. -->
<rss version="2.0"><channel><title>Coast</title><link>https://coast.example/</link><language>en-GB</language>
<item><title>Crane falls on Averly quay</title><description>A crane toppled onto the north quay in high winds, crushing two empty lorries.</description><guid isPermaLink='false'>17</guid><link>https://coast.example/news/0</link><pubDate>11 Mar 2025 00:10:00 GMT</pubDate></item>
<item><title>Kelsworth library to open on Sundays</title><description>Volunteers will staff the reading room from April, the council said.</description><guid>https://coast.example/news/1#0</guid><link>https://coast.example/news/1?utm_source=rss</link><pubDate>11 Mar 2025 01:10:00 GMT</pubDate></item>
<item><title>云溪县茶叶减产三成</title><description>受倒春寒影响，云溪县今年春茶产量预计下降三成，收购价格明显上涨。</description><link>https://coast.example/s?mid=2&amp;mpshare=1&amp;scene=1#rd</link><pubDate>11 Mar 2025 02:10:00 GMT</pubDate></item>
<item><title>Otters return to the River Pell</title><description>Cameras have filmed a family of otters below the weir for the first time in decades.</description><guid>https://coast.example/news/3#rss</guid><link>https://coast.example/news/3#rss</link></item>
<item><title>Dunmarrow choir wins national prize</title><description>Forty singers beat eleven rivals with a programme of sea shanties.</description><guid isPermaLink='false'>urn:coast:4</guid><pubDate>11 Mar 2025 04:10:00 GMT</pubDate></item>
<item><title>Frost warning for apple growers</title><description>Orchards were told to light heaters as temperatures drop to minus four.</description><pubDate>11 Mar 2025 05:10:00 GMT</pubDate></item>
<item><title>Night buses to run hourly</title><description>The operator has hired nine drivers for routes between the hospital and the docks.</description><link>a/6.html</link><pubDate>11 Mar 2025 06:10:00 GMT</pubDate></item>
<item><title>Lighthouse put up for sale</title><description>Offers above 200,000 pounds are invited for the disused tower at Skerrow.</description><link>/a/7</link><pubDate>11 Mar 2025 07:10:00 GMT</pubDate></item>
<item><title>Cheese fair draws record crowd</title><description>Some 12,000 visitors tasted the wares of sixty dairies over the weekend.</description><link>https://coast.example/latest</link><pubDate>11 Mar 2025 08:10:00 GMT</pubDate></item>
<item><title>Bridge repairs delayed</title><description>Engineers found rust in the cables, and the work will last until autumn.</description><link>https://coast.example/latest</link><pubDate>11 Mar 2025 09:10:00 GMT</pubDate></item>
<item><title>Chess champion, 9, beats mayor</title><description>The schoolgirl needed twenty-two moves at a charity match in the town hall.</description><link>https://coast.example/latest</link><pubDate>11 Mar 2025 10:10:00 GMT</pubDate></item>
<item><title>Sewer works close Mill Lane</title><description>Traffic is diverted for a fortnight while a collapsed pipe is replaced.</description><guid>https://coast.example/#sewer</guid><pubDate>11 Mar 2025 11:10:00 GMT</pubDate></item>
</channel></rss>

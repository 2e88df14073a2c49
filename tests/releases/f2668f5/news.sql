


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE public.alert_articles (
    article bigint NOT NULL,
    watch bigint NOT NULL,
    seq bigint NOT NULL
);



CREATE TABLE public.alerts (
    watch bigint NOT NULL,
    seq bigint NOT NULL,
    found_at bigint NOT NULL,
    new_story boolean NOT NULL
);



CREATE TABLE public.aliases (
    correction bigint NOT NULL,
    spelling bigint NOT NULL,
    other bigint NOT NULL,
    joined boolean NOT NULL
);



CREATE TABLE public.articles (
    key bigint NOT NULL,
    namespace text NOT NULL,
    id text NOT NULL,
    language text NOT NULL,
    arrival bigint NOT NULL,
    ingested_at bigint NOT NULL,
    published_at bigint,
    headline text NOT NULL,
    source text,
    outlet bigint,
    url text,
    section text,
    listed_section text,
    section_by text,
    event_id bigint,
    story_id bigint,
    duplicate_of bigint,
    decision text,
    event_probability double precision,
    story_probability double precision,
    model text,
    snapshot bigint,
    pruned boolean DEFAULT false NOT NULL,
    runner_up bigint,
    runner_up_probability double precision
);



CREATE TABLE public.changes (
    seq bigint NOT NULL,
    kind text NOT NULL,
    language text NOT NULL,
    article bigint,
    duplicate_of bigint,
    event_id bigint,
    story_id bigint,
    heir_id bigint,
    linked_id bigint,
    arrived boolean
);



CREATE TABLE public.contents (
    key bigint NOT NULL,
    title text NOT NULL,
    fields text NOT NULL,
    profile bytea,
    text text NOT NULL,
    mentions text
);



CREATE TABLE public.corrections (
    id bigint NOT NULL,
    kind text NOT NULL,
    level text NOT NULL,
    language text NOT NULL,
    made_at bigint NOT NULL,
    undone_at bigint,
    cluster bigint NOT NULL,
    title text,
    note text,
    subjects text NOT NULL,
    retired text NOT NULL,
    editor text,
    superseded_by bigint
);



CREATE TABLE public.counters (
    name text NOT NULL,
    value bigint NOT NULL
);



CREATE TABLE public.events (
    id bigint NOT NULL,
    language text NOT NULL,
    merged_into bigint,
    central bigint NOT NULL,
    latest bigint NOT NULL,
    last_arrival bigint NOT NULL,
    first_at bigint,
    last_at bigint,
    originals integer NOT NULL,
    articles integer NOT NULL,
    story_id bigint NOT NULL,
    centroid bytea
);



CREATE TABLE public.feed_items (
    feed bigint NOT NULL,
    digest text NOT NULL,
    published_at bigint NOT NULL
);



CREATE TABLE public.feeds (
    id bigint NOT NULL,
    name text NOT NULL,
    url text NOT NULL,
    address text NOT NULL,
    title text NOT NULL,
    state text NOT NULL,
    trusted boolean NOT NULL,
    full_text boolean NOT NULL,
    added_at bigint NOT NULL,
    articles bigint NOT NULL,
    last_success_at bigint,
    last_error_at bigint,
    last_error text
);



CREATE TABLE public.full_text (
    key bigint NOT NULL,
    terms tsvector NOT NULL
);



CREATE SEQUENCE public.ids
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;



CREATE TABLE public.lanes (
    language text NOT NULL,
    arrivals bigint NOT NULL,
    snapshot bigint NOT NULL
);



CREATE TABLE public.mentions (
    article bigint NOT NULL,
    spelling bigint NOT NULL,
    vote integer NOT NULL,
    weight integer NOT NULL
);



CREATE TABLE public.name_pairs (
    chinese bigint NOT NULL,
    english bigint NOT NULL,
    chinese_story bigint NOT NULL,
    english_story bigint NOT NULL
);



CREATE TABLE public.newsloom_version (
    version_num character varying(32) NOT NULL
);



CREATE TABLE public.outbox (
    receiver bigint NOT NULL,
    item bigint NOT NULL,
    due_at bigint NOT NULL,
    attempts integer NOT NULL
);



CREATE TABLE public.pair_scores (
    key bigint NOT NULL,
    model text NOT NULL,
    arrival bigint NOT NULL,
    links bytea NOT NULL
);



CREATE TABLE public.pins (
    correction bigint NOT NULL,
    article bigint NOT NULL,
    role text NOT NULL,
    was_event bigint,
    was_story bigint,
    was_original bigint,
    released_by bigint
);



CREATE TABLE public.receivers (
    id bigint NOT NULL,
    watch bigint NOT NULL,
    url text NOT NULL,
    guarded boolean NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    retry_at bigint DEFAULT '0'::bigint NOT NULL,
    last_error text,
    last_sent_at bigint
);



CREATE TABLE public.refusals (
    digest text NOT NULL,
    refused_at bigint NOT NULL,
    origin text NOT NULL,
    reason text NOT NULL,
    content bytea NOT NULL
);



CREATE TABLE public.runs (
    id bigint NOT NULL,
    state text NOT NULL,
    started_at bigint NOT NULL,
    finished_at bigint,
    since bigint,
    until bigint,
    model text NOT NULL,
    articles bigint DEFAULT '0'::bigint NOT NULL,
    moved bigint DEFAULT '0'::bigint NOT NULL,
    deferred bigint DEFAULT '0'::bigint NOT NULL,
    event_merges bigint DEFAULT '0'::bigint NOT NULL,
    event_splits bigint DEFAULT '0'::bigint NOT NULL,
    event_moves bigint DEFAULT '0'::bigint NOT NULL,
    story_merges bigint DEFAULT '0'::bigint NOT NULL,
    story_splits bigint DEFAULT '0'::bigint NOT NULL,
    story_moves bigint DEFAULT '0'::bigint NOT NULL
);



CREATE TABLE public.snapshots (
    language text NOT NULL,
    version bigint NOT NULL,
    counts bytea NOT NULL
);



CREATE TABLE public.spellings (
    id bigint NOT NULL,
    entity bigint NOT NULL,
    text text NOT NULL,
    articles integer NOT NULL,
    person integer NOT NULL,
    organisation integer NOT NULL,
    place integer NOT NULL,
    translation bigint,
    full_name bigint,
    variant_of bigint,
    surname bigint,
    sound bigint
);



CREATE TABLE public.stories (
    id bigint NOT NULL,
    language text NOT NULL,
    merged_into bigint,
    central bigint NOT NULL,
    latest bigint NOT NULL,
    last_arrival bigint NOT NULL,
    first_at bigint,
    last_at bigint,
    originals integer NOT NULL,
    articles integer NOT NULL,
    events integer NOT NULL,
    recency bigint NOT NULL,
    section text,
    centroid bytea
);



CREATE TABLE public.story_links (
    chinese bigint NOT NULL,
    english bigint NOT NULL,
    score double precision NOT NULL,
    reasons text NOT NULL,
    correction bigint
);



CREATE TABLE public.tombstones (
    key bigint NOT NULL,
    namespace text NOT NULL,
    id text NOT NULL,
    deleted_at bigint NOT NULL
);



CREATE TABLE public.versions (
    key bigint NOT NULL,
    fingerprint text NOT NULL
);



CREATE TABLE public.watches (
    id bigint NOT NULL,
    name text NOT NULL,
    query text NOT NULL,
    grain text NOT NULL,
    watches text NOT NULL,
    every text,
    hour integer NOT NULL,
    timezone text NOT NULL,
    language text NOT NULL,
    secret text NOT NULL,
    created_at bigint NOT NULL,
    after_seq bigint NOT NULL,
    after_key bigint NOT NULL
);



INSERT INTO public.alert_articles VALUES (33, 763609181127517838, 56);



INSERT INTO public.alerts VALUES (763609181127517838, 56, 1798607330, true);



INSERT INTO public.aliases VALUES (5, 7270921022197808118, 3156222230635559336, true);



INSERT INTO public.articles VALUES (4, '', 'sample-04', 'en', 3, 1798607326, 1741003500, 'Passengers tell of dawn escape from grounded Skerrow Point ferry', 'Northwire', 37271945627491, 'https://news.example/04', NULL, 'world', 'arrival', 1, 1, NULL, 'joined_event', 0.9936871486150712, 0.9990780872984603, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (5, '', 'sample-05', 'en', 4, 1798607326, 1741069800, 'Tram drivers walk out across Velmouth over night shifts', 'The Evening Ledger', 26548047938477270, 'https://news.example/05', NULL, NULL, NULL, 5, 5, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (12, '', 'sample-12', 'en', 7, 1798607326, 1741258800, 'Builders uncover Roman mosaic under Thessery market', 'Harbour Gazette', 65685440783803952, 'https://news.example/12', NULL, NULL, NULL, 12, 12, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (13, '', 'sample-13', 'en', 8, 1798607326, 1741274700, 'Third-century dolphin mosaic found beneath Thessery square', 'The Evening Ledger', 26548047938477270, 'https://news.example/13', NULL, NULL, NULL, 12, 12, NULL, 'joined_event', 0.956627406273911, 0.9943791399143282, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (18, '', 'sample-18', 'en', 9, 1798607326, 1741585200, 'Fire destroys furniture warehouse in Dunmarrow', 'Northwire', 37271945627491, 'https://news.example/18', NULL, NULL, NULL, 18, 18, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (19, '', 'sample-19', 'en', 10, 1798607326, 1741598400, 'Dunmarrow families flee as Ashgrove Interiors depot burns', 'Harbour Gazette', 65685440783803952, 'https://news.example/19', NULL, 'world', 'arrival', 18, 18, NULL, 'joined_event', 0.9893332685392, 0.998460788415328, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (20, '', 'sample-20', 'en', 11, 1798607326, 1741617000, 'Fire destroys tyre warehouse in Kelsworth', 'Northwire', 37271945627491, 'https://news.example/20', NULL, 'world', 'arrival', 20, 20, NULL, 'new_story', 0.006407162259328471, 0.025854162929891494, 'c05be3c39a63', 0, false, 19, 0.025854162929891494);
INSERT INTO public.articles VALUES (21, '', 'sample-21', 'en', 12, 1798607326, 1741630200, 'Two hurt as Brandt Rubber blaze sends black smoke over Kelsworth', 'The Evening Ledger', 26548047938477270, 'https://news.example/21', NULL, 'world', 'arrival', 20, 20, NULL, 'joined_event', 0.9892995582452672, 0.9987568427573286, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (8, '', 'sample-08', 'zh', 0, 1798607326, 1741137600, '青岚县发生6.1级地震 震源深度10千米', '云帆新闻网', 58521712341758739, 'https://news.example/08', NULL, NULL, NULL, 8, 8, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (9, '', 'sample-09', 'zh', 1, 1798607326, 1741139700, '青岚县发生6.1级地震 震源深度10千米', '每日转载', 34104353754360280, 'https://news.example/09', NULL, NULL, NULL, 8, 8, 8, 'repost', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (10, '', 'sample-10', 'zh', 2, 1798607326, 1741145400, '青岚6.1级地震已致3死47伤 救援力量赶赴石鼓坪镇', '澜江日报', 23618860264088217, 'https://news.example/10', NULL, NULL, NULL, 8, 8, NULL, 'joined_event', 0.9514902165565942, 0.9909542711927147, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (11, '', 'sample-11', 'zh', 3, 1798607326, 1741155000, '直击青岚地震：石鼓坪镇多处房屋倒塌，公路中断', '东岭晚报', 13126486581774121, 'https://news.example/11', NULL, 'property', 'arrival', 8, 8, NULL, 'joined_event', 0.9513800536374803, 0.9981890734243325, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (14, '', 'sample-14', 'zh', 4, 1798607326, 1741313700, '鸿骥汽车召回12万辆电动车 电池存在起火隐患', '云帆新闻网', 58521712341758739, 'https://news.example/14', NULL, NULL, NULL, 14, 14, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (15, '', 'sample-15', 'zh', 5, 1798607326, 1741323600, '5起自燃之后，鸿骥汽车宣布召回星驰电动车', '东岭晚报', 13126486581774121, 'https://news.example/15', NULL, NULL, NULL, 14, 14, NULL, 'joined_event', 0.9734886730915703, 0.9942364692363318, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (16, '', 'sample-16', 'zh', 6, 1798607326, 1741328400, '5起自燃之後，鴻驥汽車宣佈召回星馳電動車', '海灣電訊', 22036835379696714, 'https://news.example/16', NULL, NULL, NULL, 14, 14, 15, 'repost', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (17, '', 'sample-17', 'zh', 7, 1798607326, 1741406400, '澜东高铁开始试运行 全程缩至85分钟', '澜江日报', 23618860264088217, 'https://news.example/17', NULL, NULL, NULL, 17, 17, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (22, '', 'sample-22', 'zh', 8, 1798607326, 1741653000, '白鹤岭隧道发生多车追尾事故 致2死9伤', '云帆新闻网', 58521712341758739, 'https://news.example/22', NULL, NULL, NULL, 22, 22, NULL, 'new_story', NULL, 0.0006974926946093252, 'c05be3c39a63', 0, false, 10, 0.0006974926946093252);
INSERT INTO public.articles VALUES (23, '', 'sample-23', 'zh', 9, 1798607326, 1741659000, '望海湾大桥发生多车追尾事故 致15人受伤', '云帆新闻网', 58521712341758739, 'https://news.example/23', NULL, NULL, NULL, 23, 23, NULL, 'new_story', 0.01107771039940348, 0.022952908314433487, 'c05be3c39a63', 0, false, 22, 0.022952908314433487);
INSERT INTO public.articles VALUES (24, '', 'sample-24', 'zh', 10, 1798607326, 1741665600, '运煤货车刹车失灵，临溪白鹤岭隧道7车相撞', '澜江日报', 23618860264088217, 'https://news.example/24', NULL, 'society', 'arrival', 22, 22, NULL, 'joined_event', 0.8928088448635336, 0.9920048406378609, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (25, 'wire', 'sample-25', 'zh', 11, 1798607326, 1741681800, '团雾突袭嘉浦望海湾大桥，21车连环相撞', '东岭晚报', 13126486581774121, 'https://news.example/25', 'Sports', 'sport', 'publisher', 23, 23, NULL, 'joined_event', 0.8738201082548294, 0.9905149228614896, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (3, '', 'sample-03', 'en', 2, 1798607326, 1740994200, 'All 214 rescued after Marlin Star hits rocks in fog', 'Harbour Gazette', 65685440783803952, 'https://news.example/03', NULL, NULL, NULL, 26, 1, NULL, 'joined_event', 0.9925482799913398, 0.999415397148806, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (7, '', 'sample-07', 'en', 6, 1798607326, 1741078200, 'Velmouth trams halted as drivers strike', 'Daily Digest', 45969327945696436, 'https://news.example/07', NULL, NULL, NULL, 5, 5, NULL, 'repost', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (1, '', 'sample-01', 'en', 0, 1798607326, 1740985800, 'Ferry Marlin Star runs aground off Skerrow Point with 214 aboard', 'Coast Radio', 17895868973073655, 'https://news.example/01', NULL, NULL, NULL, 1, 1, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, true, NULL, NULL);
INSERT INTO public.articles VALUES (2, '', 'sample-02', 'en', 1, 1798607326, 1740987900, 'Ferry Marlin Star runs aground off Skerrow Point with 214 aboard', 'Daily Digest', 45969327945696436, 'https://news.example/02', NULL, NULL, NULL, 1, 1, 1, 'repost', NULL, NULL, 'c05be3c39a63', 0, true, NULL, NULL);
INSERT INTO public.articles VALUES (27, '', 'ferry-en', 'en', 14, 1798607328, 1556870400, 'Ferry with 312 passengers runs aground off Norway', 'ferry-en', 42559456038931220, NULL, NULL, 'world', 'arrival', 27, 27, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (30, '', 'volcano-en', 'en', 15, 1798607328, 1556960400, 'Volcano erupts in Iceland as lava nears village', 'volcano-en', 70766345393593216, NULL, NULL, 'world', 'arrival', 30, 30, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (31, '', 'chess-en', 'en', 16, 1798607328, 1556971200, 'Schoolgirl wins chess title in Norway', 'chess-en', 41074508409801331, NULL, NULL, 'sport', 'arrival', 31, 31, NULL, 'new_story', 0.0007043802951126287, 0.0031639270863107424, 'c05be3c39a63', 0, false, 27, 0.0031639270863107424);
INSERT INTO public.articles VALUES (28, '', 'ferry-zh', 'zh', 13, 1798607328, 1556881200, '载有312名乘客的渡轮在挪威搁浅', 'ferry-zh', 51644202652695576, NULL, NULL, NULL, NULL, 28, 28, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (29, '', 'volcano-zh', 'zh', 14, 1798607328, 1556949600, '冰岛火山喷发，岩浆逼近村庄', 'volcano-zh', 4836775612499764, NULL, NULL, NULL, NULL, 29, 29, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (32, '', 'tea-zh', 'zh', 15, 1798607328, 1556974800, '云南春茶价格上涨', 'tea-zh', 8488205812148707, NULL, NULL, 'finance', 'arrival', 32, 32, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);
INSERT INTO public.articles VALUES (33, '', 'c50fab0559d1fb6a', 'en', 17, 1798607330, 1798607329, 'Beekeepers of Tarnwick harvest a record crop of heather honey', 'Moorland Post', 9445821967948879, 'https://moorland.example/honey', NULL, NULL, NULL, 33, 33, NULL, 'new_story', NULL, NULL, 'c05be3c39a63', 0, false, NULL, NULL);



INSERT INTO public.changes VALUES (1, 'article.placed', 'en', 1, NULL, 1, 1, NULL, NULL, true);
INSERT INTO public.changes VALUES (2, 'article.placed', 'en', 2, 1, 1, 1, NULL, NULL, true);
INSERT INTO public.changes VALUES (3, 'article.placed', 'en', 3, NULL, 1, 1, NULL, NULL, true);
INSERT INTO public.changes VALUES (4, 'article.placed', 'en', 4, NULL, 1, 1, NULL, NULL, true);
INSERT INTO public.changes VALUES (5, 'article.placed', 'en', 5, NULL, 5, 5, NULL, NULL, true);
INSERT INTO public.changes VALUES (6, 'article.placed', 'en', 6, NULL, 5, 5, NULL, NULL, true);
INSERT INTO public.changes VALUES (7, 'article.placed', 'en', 7, 6, 5, 5, NULL, NULL, true);
INSERT INTO public.changes VALUES (8, 'article.placed', 'en', 12, NULL, 12, 12, NULL, NULL, true);
INSERT INTO public.changes VALUES (9, 'article.placed', 'en', 13, NULL, 12, 12, NULL, NULL, true);
INSERT INTO public.changes VALUES (10, 'article.placed', 'en', 18, NULL, 18, 18, NULL, NULL, true);
INSERT INTO public.changes VALUES (11, 'article.placed', 'en', 19, NULL, 18, 18, NULL, NULL, true);
INSERT INTO public.changes VALUES (12, 'article.placed', 'en', 20, NULL, 20, 20, NULL, NULL, true);
INSERT INTO public.changes VALUES (13, 'article.placed', 'en', 21, NULL, 20, 20, NULL, NULL, true);
INSERT INTO public.changes VALUES (14, 'article.placed', 'zh', 8, NULL, 8, 8, NULL, NULL, true);
INSERT INTO public.changes VALUES (15, 'article.placed', 'zh', 9, 8, 8, 8, NULL, NULL, true);
INSERT INTO public.changes VALUES (16, 'article.placed', 'zh', 10, NULL, 8, 8, NULL, NULL, true);
INSERT INTO public.changes VALUES (17, 'article.placed', 'zh', 11, NULL, 8, 8, NULL, NULL, true);
INSERT INTO public.changes VALUES (18, 'article.placed', 'zh', 14, NULL, 14, 14, NULL, NULL, true);
INSERT INTO public.changes VALUES (19, 'article.placed', 'zh', 15, NULL, 14, 14, NULL, NULL, true);
INSERT INTO public.changes VALUES (20, 'article.placed', 'zh', 16, 15, 14, 14, NULL, NULL, true);
INSERT INTO public.changes VALUES (21, 'article.placed', 'zh', 17, NULL, 17, 17, NULL, NULL, true);
INSERT INTO public.changes VALUES (22, 'article.placed', 'zh', 22, NULL, 22, 22, NULL, NULL, true);
INSERT INTO public.changes VALUES (23, 'article.placed', 'zh', 23, NULL, 23, 23, NULL, NULL, true);
INSERT INTO public.changes VALUES (24, 'article.placed', 'zh', 24, NULL, 22, 22, NULL, NULL, true);
INSERT INTO public.changes VALUES (25, 'article.placed', 'zh', 25, NULL, 23, 23, NULL, NULL, true);
INSERT INTO public.changes VALUES (26, 'story.updated', 'en', NULL, NULL, NULL, 1, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (27, 'event.split', 'en', NULL, NULL, 1, NULL, 26, NULL, NULL);
INSERT INTO public.changes VALUES (28, 'article.placed', 'en', 3, NULL, 26, 1, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (29, 'event.updated', 'en', NULL, NULL, 1, 1, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (30, 'event.updated', 'en', NULL, NULL, 26, 1, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (31, 'story.updated', 'en', NULL, NULL, NULL, 1, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (32, 'article.deleted', 'en', 6, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (33, 'article.placed', 'en', 7, NULL, 5, 5, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (34, 'event.updated', 'en', NULL, NULL, 5, 5, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (35, 'story.updated', 'en', NULL, NULL, NULL, 5, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (36, 'article.pruned', 'en', 1, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (37, 'article.pruned', 'en', 2, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (38, 'article.placed', 'en', 27, NULL, 27, 27, NULL, NULL, true);
INSERT INTO public.changes VALUES (39, 'article.placed', 'en', 30, NULL, 30, 30, NULL, NULL, true);
INSERT INTO public.changes VALUES (40, 'article.placed', 'en', 31, NULL, 31, 31, NULL, NULL, true);
INSERT INTO public.changes VALUES (41, 'article.placed', 'zh', 28, NULL, 28, 28, NULL, NULL, true);
INSERT INTO public.changes VALUES (42, 'article.placed', 'zh', 29, NULL, 29, 29, NULL, NULL, true);
INSERT INTO public.changes VALUES (43, 'article.placed', 'zh', 32, NULL, 32, 32, NULL, NULL, true);
INSERT INTO public.changes VALUES (44, 'story.linked', 'zh', NULL, NULL, NULL, 28, NULL, 27, NULL);
INSERT INTO public.changes VALUES (45, 'story.linked', 'en', NULL, NULL, NULL, 27, NULL, 28, NULL);
INSERT INTO public.changes VALUES (46, 'story.linked', 'zh', NULL, NULL, NULL, 29, NULL, 30, NULL);
INSERT INTO public.changes VALUES (47, 'story.linked', 'en', NULL, NULL, NULL, 30, NULL, 29, NULL);
INSERT INTO public.changes VALUES (48, 'story.updated', 'zh', NULL, NULL, NULL, 32, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (49, 'story.updated', 'en', NULL, NULL, NULL, 31, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (50, 'story.linked', 'zh', NULL, NULL, NULL, 32, NULL, 31, NULL);
INSERT INTO public.changes VALUES (51, 'story.linked', 'en', NULL, NULL, NULL, 31, NULL, 32, NULL);
INSERT INTO public.changes VALUES (52, 'story.updated', 'zh', NULL, NULL, NULL, 29, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (53, 'story.updated', 'en', NULL, NULL, NULL, 30, NULL, NULL, NULL);
INSERT INTO public.changes VALUES (54, 'story.unlinked', 'zh', NULL, NULL, NULL, 29, NULL, 30, NULL);
INSERT INTO public.changes VALUES (55, 'story.unlinked', 'en', NULL, NULL, NULL, 30, NULL, 29, NULL);
INSERT INTO public.changes VALUES (56, 'article.placed', 'en', 33, NULL, 33, 33, NULL, NULL, true);



INSERT INTO public.contents VALUES (3, 'All 214 rescued after Marlin Star hits rocks in fog', '{"id":"sample-03","title":true,"text":true,"published_at":"2025-03-03T09:30:00Z","source":"Harbour Gazette","event":"ferry-aground","story":"ferry","url":"https://news.example/03","fictional":true}', '\x020000002900320005000500180018001800080006000d007c00290001000000defde013ce6b0b2d6b065533a2bb4937dbda9a3768a9973b3825343feb1b473fcc5d914318f8c8446ad4235472c51656391413574126d25ae558c262f75c1a6b3787bb6d5d28c071e1ce2b8013eda882492b2786b2404989872b1d8a8567078dba44a0954949fd97770cbaa224f3a5b708d6e8bf592305c42c6fcac7b2554ac9145adbc9f6b414d19027a1da092dd2df2cd06ee9bc8761f424eb30facef851fc3a7d89ff070011000600200025000d00030013001600150011000700000015001a000600200025002300040003001f001b0018002400130017000000280019001c00120008000a00270001001000050022001d000f0014001e0021000b000c000e0002000900260008001a0023002a003200000033003400c200c3000d010e0152015301ad01000020000c0015000e0003001c000500220006001b0012001900020009001d000f001f001300080004000d0028002100a23da23d483d313d2d3d123d023de83ce83cd73c703c4d3c363c313c313c7f3b7f3b4b3b433b193b103beb3ae13adb3a53005d001d00210074017d013d0042008801920127002c00ec00f100250129012a01320116001c00af00b400f500fd00de00e60093019b01a001a7013301380144014a01a700ae00300033000101050195009b0022002600d800dd005c01610153005d001600210074017d013d00420088019b0127002c00ec00f10025013801060006006d00610072006c0069006e0000000000000000000000000000000000160008006c0069006600650062006f00610074000000000000000000000000001f00070073006b006500720072006f00770000000000000000000000000000000a00060061007600650072006c0079000000000000000000000000000000000001000a00740072006100760065006c006c0065007200730000000000000000001e0008007400690064006500770065006c006c0000000000000000000000000014061f0f9e12a783b48b25a45fa8d4a9b0b2b8ce23eb02f442fc9002f10414064106040a180a2c0d980e1f0f6a0f6a119e12aa16a41a601bc71b74260128242a922b472ff6345c352c3647396a3a143d503d833ee642ec42f3420546fd46454c8b4c9850cf50d85510568658c558ae591c5c3c5f75617b64f166ac67eb6f6971a27147729f72c275dd7e1e7fa781a7835d847d870788b48be88ef28e6a8fbe93f1943995dc950d962496439a329d6c9d8aa025a446a554a55fa8d4a95baab8aafbaa0bac15ad68afb0b2c6b2ffb479b729b945c4eec518c665c867c8a0cdb8ceeccf24d8a2d860d96cd9f3dba7dfabdf2de1d9e283e351e9bfe9adea23eb41eb54ebf9ee83f0acf1fff302f4e4f612f742fc202220202020210429202900202020200000202000202204092020292020222921212010200120092000', 'Lifeboat crews rescued all 214 passengers and crew from the ferry Marlin Star on Monday after it struck rocks near Skerrow Point in dense fog. Nine passengers with minor injuries were taken to hospital in Port Averly. Travellers described a long grinding noise before the lights failed. Tidewell Lines has cancelled all crossings while the coastguard inspects the listing ship.', '1
Marlin Star	0	4	
Skerrow Point	7	1	
Port Averly	7	1	
Tidewell Lines	0	1	');
INSERT INTO public.contents VALUES (4, 'Passengers tell of dawn escape from grounded Skerrow Point ferry', '{"id":"sample-04","title":true,"text":true,"published_at":"2025-03-03T12:05:00Z","source":"Northwire","event":"ferry-aground","story":"ferry","url":"https://news.example/04","fictional":true}', '\x0200000028002e00040004001800180018000800060019006e00280001000000c4e849069a33640ddefde01331bd61167bc8b81b8f28a41f44b1fa2025bcbd373825343feb1b473fcc5d91436ad423540a57a95de558c2623c42856368e7677a9573d87e13eda882f15e0888872b1d8a8567078d26754c91ba44a095770cbaa2478ef9a2c3da2ea3e4ba90a66883ffa7ebdf71b024f3a5b72c6fcac7b2554ac9145adbc97a254dcff6b414d1092dd2df06a11eecbc8761f424eb30facef851fc02000000030012001b001f001d001600170002000800200025000c000700130003002300170010001a0011001f001d0016000d0009000400240001000a000b00270005001400150006001c001e00220021000e00190026000f0018000900190025002e00000040004100c900ca002e012f01960103001f00240017001900020022001d0004000a00120026000f00180010001a0011001c001e0020000b000d0007000000663ecd3d8b3d3c3d373da73c793c723c403c403c1a3ce03be03be03ba03b893b893b803a803a6e3af639f639f2398a39130017002d003400ed00f3003b0040006f01730100000a004101460135003a00e600ec00fc00000118001e007c018001850189018e019501a500a800a900b000b400b7002f013701380140015a005e0001010701ce00d8006c0073000b000f0013001e002d004000e600f3006f01730100000a0041014601fc0000017c01800102000a00700061007300730065006e00670065007200730000000000000000001f00070073006b006500720072006f0077000000000000000000000000000000080006006d00610072006c0069006e00000000000000000000000000000000000b00060061007600650072006c007900000000000000000000000000000000001c0008006f00700065007200610074006f0072000000000000000000000000001e0008007400690064006500770065006c006c000000000000000000000000002c0daa16601b75294f2b6a3afd466a4bc558ac67046a47728482e88ef28edc91329d5baa70c518c683e3bfe93eefeef3bcf441067f06b00ce80c2c0da50d6a0f9e120316aa160818601bb51bc71bb61e1e26012875294f2bf63443396a3a503d7e3e323fc042ec42f342fd462a496a4b8b4cce511056c558ae591c5cd461d961ac67046a0d6e236f32706971f771297247722e7c84827883a7835d8454860788ab89e88ef28e6a8fdc91be93f1940195d595ad968597329d6c9dfda06ba225a4d4a95baab8aa0bac7bafb0b227b429b970c518c637c665c828d75ed960d96cd9f3dba7df2de162e2d9e283e382e5b3e7e1e7d5e8bfe923ebf9ee3eefccef59f0a8f0acf1eef3bcf412f7daf8a5fa2000222020000020210421210020002020202020040001202020200022212121210121102001200100', 'Passengers on the Marlin Star climbed down ladders into lifeboats at dawn on Monday after the ferry ran aground in fog at Skerrow Point. The coastguard said all 214 people aboard reached Port Averly safely, nine of them slightly injured. Operator Tidewell Lines apologised and said that it did not yet know why the ship had left the channel.', '1
Skerrow Point	0	4	
Marlin Star	0	1	
Port Averly	0	1	
Tidewell Lines	0	1	');
INSERT INTO public.contents VALUES (1, 'Ferry Marlin Star runs aground off Skerrow Point with 214 aboard', '{"id":"sample-01","title":true,"text":true,"published_at":"2025-03-03T07:10:00Z","source":"Coast Radio","event":"ferry-aground","story":"ferry","url":"https://news.example/01","fictional":true}', '\x020000000b000b000100010008000800080004000200150015000b00010000003825343feb1b473fc0a47650ba44a095770cbaa2e4ba90a624f3a5b7b2554ac9145adbc906a11eecbc8761f40400000008000a0002000500070006000300010009000b000000400002000600080005000000070004000900c63d083dc63cb33c763b4d3b5839ae36120016002b0030000d00110017001e0006000c0023002a00000005003a0040000d001e002300300000000c003a004000000006006d00610072006c0069006e00000000000000000000000000000000000700070073006b006500720072006f00770000000000000000000000000000002c0d9e120818601b4f2b6a3afd462a49ac67046aa783ab89e88ef28eba9c329d25a4d4a95ed923eb3eef2c0d9e120818601b4f2b6a3afd462a49ac67046aa783ab89e88ef28eba9c329d25a4d4a95ed923eb3eef210420012220212121200100', '', NULL);
INSERT INTO public.contents VALUES (30, 'Volcano erupts in Iceland as lava nears village', '{"id":"volcano-en","title":true,"text":true,"published_at":"2019-05-04T09:00+00:00","source":"volcano-en"}', '\x0200000010001600030003000b000b000b000700020012003a00100001000000c481011372c516560eb9715aa18e9667111c4c765f01ab7cc2f7917e9884569a0ee657c2c1c15ecc4559b4d525e09fe15abb2ff1b6de41f118aceefaa0ec0efe0d0005000a000200040003000d0005000a0009000e000b000f0002000400030007000c00000006000800010006001000160000002f00300096009700d2000a0002000c000600040005000d000300070008000b00343d333dba3cba3c9c3cef3bc33ac13a8d3a8d3a8738120019001d002100a000a300af00b6002200270008000e000000070028002f0097009f00bb00c20060006900120019001d002f009700a300af00b60000000e00bb00c200600069000a0007006900630065006c0061006e00640000000000000000000000000000000700080076006f006c00630061006e0069006300000000000000000000000000760b882a4f2c962e33361146074c324dac69d9703f8a6d9bf4b459c6fbcf38d9fbdd58f71a06760ba41abe1bfb1f5627882a862b4f2c882e962e25363336e03ba44005460b461146074c8b4c324d6a4d3d588d60dc64ec64ac69d970627804843f8adc95269661976d9b6c9de29e46a577a916ad68aff4b4ffb40db8f5b859c6fbcf5ad524d838d9fbdd2de19fe46aea18edb8f412f758f70000202020202022201029202020040000', 'A volcano erupted in Iceland on Sunday, and 873 residents were evacuated as lava neared their village. Volcanic ash closed the airport and flights were cancelled.', '1
Iceland	3	4	');
INSERT INTO public.contents VALUES (31, 'Schoolgirl wins chess title in Norway', '{"id":"chess-en","title":true,"text":true,"published_at":"2019-05-04T12:00+00:00","source":"chess-en"}', '\x020000000d001100020002000b000b000b00070001000f0027000d0001000000f14304108c312b23a9aae95d1426206539b88f6cf989488d763bcab0276d5accc1c15ecc9c06f9d5f09c90e6c65cd5ec5f4270f80c0006000300050002000c000a00070003000500020008000900000004000b0001000500110000002500260091000500030002000c000900070004000b000a00060001002c3eff3ded3c2c3c823b203bf63af63ae439e039263916001b00100015001f00250000000a0065006c003b00430077007e0086008b00330036000b000f008c0090000b001b001f0025002800360065006c003b00430077007e0086009000020006006e006f007200770061007900000000000000000000000000000000003b047e14571d5a26562c1d44e3615f90269f8eb2e6c6fdc72fe634e9a1f97f033b04aa0a7f0b6a117e14571df11f5a26b728562cbe2c1d448b4c644f68543d58e3612b662c66a672d373628a5f90fa95269f51a416ada8af8eb2b2b4e6c6fdc795cf2fe634e95eecb8f4a1f90020292020202020102020202000', 'A schoolgirl won the national chess title in Norway on Sunday, beating a retired dentist in the final game.', '1
Norway	3	4	');
INSERT INTO public.contents VALUES (28, '载有312名乘客的渡轮在挪威搁浅', '{"id":"ferry-zh","title":true,"text":true,"published_at":"2019-05-03T11:00+00:00","source":"ferry-zh"}', '\x0200000016002300050005001000100010000800020009002c001600010000007748660c9e78d03ab5b49d42b5e779445c57af44b07645502237ea532d44f45962f9e25b322e335c8bbb4b63d26a5774b1f6b8810d9a5a8db44d3d95aa265a98c8319a9d3e5c01a52e3065a8e9d4e6d7b50b3cedf11a41fe1200130015000a000b00090002001200130015000a000b000e000300050009000100100015000e000f0000000700080011000600040014001100060004000a0005000c000d000600100017001c0023000000100011002b002b003e003e004b004b005e000a00150005000b000600110009000f00100003000c000d0001000800140007003d40dc3e913d6c3d493d8e3c033c573bac3a8b3a633963398d383f383f388f3609000b0006000800250027000c000e0042004600400042000e001000360039002e0030002300250059005b005b005d002b002e003e00400048004a003b003d0009000b0006000800230027000c0010003e004600360039002b00300059005d0006000400d1792b59af65fa57000000000000000000000000000000000000000004000600be8f145cd1792b59af65fa5700000000000000000000000000000000ca268a2bc03db554fc56fd736193b193c59aa017ea18f71bca1db021ca268a2b2c2f5f2f0d35c03d0f3ee9464e4abd52b554fc56ad622b67b467cd68fd7333753e753d7a9b916193b1930299c59adfa33ba4bbb6d0bf66c033c21bc3abc868e1d1e795ec68eee2ef40f61020002001202120202020292020002020210004202000', '一艘载有312名乘客的渡轮在挪威海岸遭遇风暴后搁浅。直升机救出了乘客，海岸警卫队正在调查。船长达尔科夫斯基已被停职。达尔科夫斯基说，渡轮在风暴中失去动力。', '1
挪威	3	4	
达尔科夫斯基	0	2	');
INSERT INTO public.contents VALUES (29, '冰岛火山喷发，岩浆逼近村庄', '{"id":"volcano-zh","title":true,"text":true,"published_at":"2019-05-04T06:00+00:00","source":"volcano-zh"}', '\x0200000011001700030003000e000e000e00070000000a001e001100010000001c2f6306eb6f4808e43a6f251783fe42f62aa74d1cb08f4e8aa7445093f6299d971c45a070f321a6a3dddeb11cba92bd5bde79bf87b498ca47edc9ce95a4d7e918aceefa0d0003000b000700020000000d000100030009000b0007000200000010000e000c000f00040005000a000600080006001100170000000d000e002b002b003a000b0007000000020005000a000300040006000f0008000d000e000c005a3d5a3d263dee3ce53ce53c453cfd3bfd3b3a3a3a3a4b39e9385f3704000600070009000b000d0009000b003000320032003400020004002e003000350037002b002e0037003900000002002400260028002a000000060007000d002e003400350039002b002e002400260028002a0089332949ed4c695adc7ec180d09fe6ca1ccebefee802bd03e00dec0d0b22302b7a2c8933fe37bd40f945da472949ed4c695a8d60e263dc7ec180df8da19fd09fa8b49bb6e0c6e6ca1ccee0f39cfdbefe200020202020202020102020202920200400', '冰岛一座火山周日喷发，岩浆逼近村庄，873名居民已经疏散。火山灰导致机场关闭，航班取消。', '1
冰岛	3	4	');
INSERT INTO public.contents VALUES (5, 'Tram drivers walk out across Velmouth over night shifts', '{"id":"sample-05","title":true,"text":true,"published_at":"2025-03-04T06:30:00Z","source":"The Evening Ledger","event":"strike-begins","story":"strike","url":"https://news.example/05","fictional":true}', '\x0200000023002a00050005001800180018000800060010006000230001000000b133fc006930e30883eaea09c027c70dd97c6611970fda11f42b801c147ab81d880d55243e87d6295201642d73798d423980b661824abf6a9b8ed26d4e111e70ab7d4075abe55086557a918d0fa8189846f8be9e62bfb29f7d94e1a2453b0ba5f073a3a8041b3eaa89f014acebdf71b0119af5b1f6b414d1cdf59bdbea1389ddf9b01dec974042f13c228ffe1f00040012002100050017000a001f000400210003002000010007001d000600160002001500110010000b000d000c002200140000001c00050017001b00210019001a0009000e000c00180013000f0008001e00060011001e0025002a000000370038009f00a000fe00ff00300131016a012100050004000f00080000001f0017000c0022001000010014001c000b0012001d0006000300150018001e00160002003240bc3d203db93cb93c9a3c7d3c693c533c233c213cfe3be93bb83bb83b7b3b2d3b2d3bb63aa73a8e3a8e3a4539d7381d0025002b00300005000c004f01530158016301e400e7000000040031003700cc00d300d400d700b500ba0075007c00d800dc00eb00f000be00c7000d00110085008a009200990062006800ac00b30031013a01640169019a009e00a400ab001d0025002b003700000011004f01530158016301e400e700cc00dc00b500ba0021000800760065006c006d006f00750074006800000000000000000000000000020007007400720061006e0073006900740000000000000000000000000000001500070077006f0072006b0065007200730000000000000000000000000000001b0008006f00700065007200610074006f007200000000000000000000000000190008007400720061006d0077006100790073000000000000000000000000001800090063006f006d006d007500740065007200730000000000000000000000fb095e1f8e1f23438845c954175651587476ba7e478cb4938ba09eb03ab712f733003700df08fb09fc09980cb00ccc0e45116a11841ab51b5e1f8e1f68265a2b532ff634bc38833ed23e783f8b41234367431a458845fe461e49b24df0503e53c954175651588658ce5f90616f699369bf6a756ee47400753a7544755a767476ba7e788395839d839a853486478ca88e6d9034927293b493439468948d99bb9b259d8ba025a567a886aa0dac9eb084b155b34ab63ab7a1b7eab7e9b943be81bf65c565c85ed9f2dbf3de61e9c2efa8f0aaf084f147f612f7daf808fbedfbe8ff202021202020200420000420200404202101200020212020222101222020202010292000', 'Some 900 tram drivers in Velmouth went on strike on Tuesday, halting all six lines at the morning peak. The Transit Workers'' Guild is demanding a 7 percent pay rise and an end to split night shifts. Operator Velmouth Tramways has offered 3 percent. Commuters queued for up to an hour for replacement buses.', '1
Velmouth	0	4	
Transit Workers	0	1	
Velmouth Tramways	0	1	');
INSERT INTO public.contents VALUES (7, 'Velmouth trams halted as drivers strike', '{"id":"sample-07","title":true,"text":true,"published_at":"2025-03-04T08:50:00Z","source":"Daily Digest","event":"strike-begins","story":"strike","url":"https://news.example/07","fictional":true}', '\x02000000200027000400040017001700170008000400110053002000010000006930e30883eaea09c027c70dd97c6611970fda110ad38023880d55243e87d6295201642d2215af323980b661824abf6a9b8ed26dab7d40759573d87eabe55086b1c4c09562bfb29f79b759a3453b0ba5b966c5a5041b3eaa89f014ac119af5b11d1f5cb2cdf59bdbea1389dda0d47fe0f9b01dec974042f1e7d0e4f53c228ffe1d001a000000030002001a000e001d001c0008000300180002001f001700040013000500010011000f000d0014000c000a0007001d001500160009000b000a00100012001e00060019001b000b0005001100200027000000270028008a008b00fa00fb0047011d000600020003001f000a00120019001a0017000100110015000d000400180010001b0009000700050013000e007d3f8b3d723d6f3dd23cd23c403c403c313c243c003c003c933b603bd43a9d3af639f639dd39dd39bd396c390a380000080022012d0121002700190020006f007200c100c8000a0110012e01330109000e0077007c009c00a300a400ab00dd00e500ad00b2007d0082005b006000fb00000139013d01ea00ef00c900ce0091009600830089003100340000000e0022013301190027006f007200c100c8000a011001770082009c00ab001d000800760065006c006d006f00750074006800000000000000000000000000010007007400720061006e0073006900740000000000000000000000000000001100070077006f0072006b006500720073000000000000000000000000000000150008007400720061006d007700610079007300000000000000000000000000fb095e1f8e1f68262343884517567476ba7e478c8ba021a555b381bfeedbedfb31fc33003700df08fb09fc09bb0b150c980ca50d4511841a5e1f8e1ffa1f68265a2bae2e532f2131c2311433bc38d23e783f8b41234367431a458845ad45fe461e495a4a3e53c95417565158ce5f90613c640075cd755a767476997cba7e95839d83478ca88e6d9034927293b49368948b955c9c8ba021a525a555b316b53ab7a1b7eab7e9b943be81bf65c559c8a9c8eedb22e231e261e924edaaf084f147f612f708fbedfb31fc002120202020202004202004042120012221202000210120202020201029002000', 'No trams ran in Velmouth on Tuesday as 900 drivers began a strike over pay and split night shifts. Their union, the Transit Workers'' Guild, rejected a 3 percent offer from Velmouth Tramways and wants 7 percent. Roads into the centre were jammed, and replacement buses were full by seven.', '1
Velmouth	7	4	
Transit Workers	0	1	
Velmouth Tramways	0	1	');
INSERT INTO public.contents VALUES (12, 'Builders uncover Roman mosaic under Thessery market', '{"id":"sample-12","title":true,"text":true,"published_at":"2025-03-06T11:00:00Z","source":"Harbour Gazette","event":"mosaic-found","story":"mosaic","url":"https://news.example/12","fictional":true}', '\x020000001e0026000400040018001800180008000400160063001e0001000000d82119074682db0d9ed6631a642032249a59f33101d90e32b64a043b68a9973bc9686a3c2173863c8ace7b3dd213d14eac92f74ecd44534feb554c5380684e5377444762f13b8664cb85ac6bfe363b7437c1c98b7a379eaa2ded96b02ed645bebb81ffbf3b8109c649af27d6caf979e72878b3eb1b1444f11a000a0016000b00010012001a001c0009001200060001000a0016000b00050013001400020011000100100008000c0017000d000e0007001500030019001b0018001d0000000f00060004000600130023002600000033003400ac00ad004d014e01740101000b0016000a001200070006001900150003000e0005001a00130009001d001700140010001c000200000011000f005b3f6b3e623ecd3d653d403dc73cbd3c513c513c3c3ce83b803bdf3aab3aa13a663ad139b2399339b9380538b637b83424002c0017001d0011001600090010002d003300040108015c0062001f0126010a010f0119011e01fd0003018d0094000000080095009d0044004a0042014601ef00f400a400a700ce00d4003d004300a800ab0047014c01ad00bb004e0152012400330009001d00fd0008015c006200190126010a010f018d009d00000008001a0008006200750069006c006400650072007300000000000000000000000000010008007400680065007300730065007200790000000000000000000000000011000e006100720063006800610065006f006c006f0067006900730074007300100006006d0075007300650075006d0000000000000000000000000000000000f808e0090f0b9d1276231e262e49e84c694e8f56d05f4b72ac8429906d908eb28fcc5ad44ad6f8d79ae72efd89007f06b306f808e009300a0f0b9d127118ad18461d7f1ffd1f7623eb251e268b2b222c773075312c36e73b5d3dfe3f1144cb462e494b49e84c694e524f135109568f566957e85a265c905d935fd05f15618564316a836e896fad714b72b1774581fb82ac849a85de8c29906d90bc9b7aa2b7a485a8c6aa40b28eb2f0b219b610b74fba26bb7cbc43beb6bf2dc231c370c50ac68fcc5ad46ed44ad6e4d7f8d72fd8c8d845d962e286e395e4f8e59ae7cce863e927edfaee84f147f670f98ffaa5fa2efd1efe20292020002020200120202010042022212220202020212000202200202000', 'Builders laying drains under the market square in Thessery have uncovered a Roman mosaic showing dolphins and a sea god. Archaeologists from the Thessery Museum said on Thursday that the floor, twelve metres long, dates from the third century and probably belonged to a bath house. Work on the square has been suspended.', '1
Roman	0	4	
Thessery	0	4	
Thessery Museum	0	1	');
INSERT INTO public.contents VALUES (13, 'Third-century dolphin mosaic found beneath Thessery square', '{"id":"sample-13","title":true,"text":true,"published_at":"2025-03-06T15:25:00Z","source":"The Evening Ledger","event":"mosaic-found","story":"mosaic","url":"https://news.example/13","fictional":true}', '\x020000001c00260004000400180018001800080003001b0050001c0001000000d82119074682db0d9ed6631a147ab81d64203224b64a043bc9686a3c334ed23d41ef5545d213d14ecd44534f76db8e50eb554c5380684e53c0695a5b77444762f13b8664cb85ac6bfe363b7437c1c98b01b57aab2ded96b0c926a9b22ed645be3b8109c63e2f8eccfb9e76d71b1444f104001800120009000b001600010005000a000c00150009001200130002000b00160001001100050014000d0001000f0006001900040018001b000000170007000b00080010001a0003000e00080016002200260000003a003b00b600b7001401150140010b00010009001200160018000500040010001a000e001700000011001300020007001b00140015000d0008000c000f0047401d3e0b3e073edc3da33c9d3c453c003c003c003c953b6c3b533bf43acf3a8e3a773a66393b395e384c382d385d361d0022002b00330016001c000e00150023002a0006000d0034003a00000005001501230129012c013a013f01ef00f400e900ee009300990069006c006d007000f900ff00e400e800a800b0004a004f00b100b5000d01130144004900c400ca001d00330006001c009300a000000005001501230129012c013a013f01e900f40001000800740068006500730073006500720079000000000000000000000000000f0006006d0075007300650075006d000000000000000000000000000000000010000e006100720063006800610065006f006c006f00670069007300740073008900f8080f0b461dfd1f7623a2248b2bf235524f69571561046a4b72a572de8cb7a48eb2b6bf4ad6e4d7f8d71ada9ae7faee84f15af7890063017f06b3065e08f8089109e009300a0f0b9d12ec17ad18461dfd1f7623a224d9258b2b222c7531f235fe3fcb46e84c524f5f4f13516957e85a265c905d935fd05f156162648564046a146a836e4b72a5724581de8ce48dbc9b7aa2b7a446a573a786aa8eb243beb6bf65c899cf6ed44ad6e4d7f8d7c8d8d6d845d91ada5de262e286e395e49ae7cce863e9ebe9faee84f1ecf15af78ffaa5fa2efd1efe2021200420200120202004202020202122202020202120202000202000', 'A twelve-metre Roman mosaic of dolphins and a sea god has been found beneath Thessery''s market square during drainage work. The Thessery Museum called the third-century bath house floor the finest found in the county. Archaeologists will dig for six more weeks.', '1
Thessery	0	4	
Roman	0	1	
Thessery Museum	0	1	');
INSERT INTO public.contents VALUES (18, 'Fire destroys furniture warehouse in Dunmarrow', '{"id":"sample-18","title":true,"text":true,"published_at":"2025-03-10T05:40:00Z","source":"Northwire","event":"fire-dunmarrow","story":"fire-dunmarrow","url":"https://news.example/18","fictional":true}', '\x020000001e0025000500050018001800180008000500180067001e000100000060722a1bcd266923290bde3ebc8b944799098b54cf09de586b1b306ad00cd671ed69c0727b864a7cdfeb057ff5e69085ddf9e48b08ba689cf974389f4bae3db02fde39beb0bb92c2269994c41a048dc70b48f0cbd38b86daa4d12adc4ee507df82aa13df092dd2df25e09fe126b31cee373e3df5a0ec0efe0500090004001800080005000900040018000800100019001b0011000e001c000200060012000300010017000b00160007001d000a001300080005000d0015000f001a0014000c00000005000c001a001c00250000002e002f0073007400e700e800f800f9006501050008000600020004001800030009001a000e001c000f0017000a0013001500140001000d0011000c00000010000700843d803d3e3d273ddf3cdf3c8c3c503c4d3c2d3c2d3c173c163c003c003cd53b713b3b3b8f3a803a443a0439f23708370000040025002e00ab00b400a200aa000e00170018002100b500ba0005000d00400149018a00900095009a0029013601c500c900e800ee00f300f70019011e014d015101be00c40008010f017d00890058015f016001640163006800d200d7000000170025002e00a200ba0018002100400149018a00900095009a002901360108000900640075006e006d006100720072006f0077000000000000000000000002000800610073006800670072006f00760065000000000000000000000000000600090069006e0074006500720069006f0072007300000000000000000000000100060063006f00620062006c006500000000000000000000000000000000000a0006006e006f0062006f0064007900000000000000000000000000000000008907a4126e265a396a3aa248134b524ef45aa1611e664c684b7645810185ca8c6597bc9bafa09ead81b156c4bdce64d91a068907eb07150e260ea4124b16be1b0a1dfb1f73239b243c256e2656272a2a502b862b4d3026332c3697385a396a3ab83d853f4c420e44a2480849a34a134b8b4c524e90504357cb59f45a735ea161b961dc641e662c663e684c680a6a6373d57342764b766278df7b8b7c4581df8201853885ca8c7b8d6a8fce951d9626966597d299bc9bafa055a377a9aba916ad9eada8af81b128b40db8b7bb98bdbdc12ec256c41bc9bdceccd864d9fcdde9def3de8ee9bbe900ea33eb18edacf103f44ff412f7ccf82ffcc8fc9ffebffe20212120202021202920220120202020202001202020042120102004200000', 'A fire destroyed a furniture warehouse in Dunmarrow early on Monday. About 60 firefighters fought the blaze at the Ashgrove Interiors depot on Cobble Lane, and 40 homes were evacuated. Nobody was hurt. Dunmarrow fire service said the cause was under investigation and told residents to keep their windows shut.', '1
Dunmarrow	7	5	
Ashgrove Interiors	0	1	
Cobble Lane	0	1	');
INSERT INTO public.contents VALUES (19, 'Dunmarrow families flee as Ashgrove Interiors depot burns', '{"id":"sample-19","title":true,"text":true,"published_at":"2025-03-10T09:20:00Z","source":"Harbour Gazette","event":"fire-dunmarrow","story":"fire-dunmarrow","url":"https://news.example/19","fictional":true}', '\x020000001e00240004000400180018001800080004001b005a001e0001000000611c3e0531bd61168f28a41fcd266923290bde3e92f36e42cef57047bc8b944799098b54041d5255b24f965b6b1b306ad00cd671ed69c07278a0b57cf5e69085954b5d9b69ea43a63f3151b8b0bb92c2269994c44ee507df82aa13df092dd2df13884de526b31cee373e3df5066a28fbd07759fca0ec0efe0d0012000a0004000b0014000700090010000c00030015000f000d001d0006000000110004000b0014000800160018001c0001001700190013001b001a000e0004000b00050002000800170020002400000039003a00bf00c0001801190149010b0004000d001300010000001b001a000e0003001500060012000a00110018001c0010000c00070008000500020009001041eb40b23d373d793c003ce03be03be03bd83bd83ba13a983a983a943a803a803a553a553a8d398d3951395139193824002d001b00230000000900ed00f900d800dc0080008600fa00fe00030108010e01170149004f005000540071007a000a0012001300170087008b00c400c800c900cd003a003f00400045002e003300ab00b40035013a0144014801340039001b002d0000001700ed00fe00d800dc0080008b00030108010e011701490054000d000900640075006e006d006100720072006f0077000000000000000000000004000800610073006800670072006f00760065000000000000000000000000000b00090069006e0074006500720069006f0072007300000000000000000000000300060063006f00620062006c00650000000000000000000000000000000000260ea4120a1d502b97386a3af93f524e4357f45ada5c735e0a6a63738b7c01857b8dafa0bba400b412bac7ce6cdae9de8ee99aeb9ffe8907820ae80c150e260ea412e8150a1d051f502b862b263397385a39bf396a3ac53ff93f1f41a2480849e549134b8b4c524e90501256435751588658f45ada5c735ea161b961dc641e660a6a6373d5736278e77adf7b8b7c4581df82ac840185968bca8c7b8da08e6a8fdc91b094ce9526966597bc9bafa019a4bba4aba99ead00b40db846b812baf8c66cc8bdcec7ceccd857d964d96cdafcdde9def3de83e5a6e78ee99aeb18edacf112f7ccf82ffcc8fc9ffe20202021212020202020202120292001222020200121201020042020200000', 'Forty homes on Cobble Lane in Dunmarrow were evacuated overnight when flames tore through the Ashgrove Interiors furniture warehouse. The roof fell in before dawn on Monday as 60 firefighters kept the blaze from spreading. Ashgrove Interiors said its staff were all safe.', '1
Ashgrove Interiors	6	5	
Dunmarrow	0	4	
Cobble Lane	0	1	');
INSERT INTO public.contents VALUES (20, 'Fire destroys tyre warehouse in Kelsworth', '{"id":"sample-20","title":true,"text":true,"published_at":"2025-03-10T14:30:00Z","source":"Northwire","event":"fire-kelsworth","story":"fire-kelsworth","url":"https://news.example/20","fictional":true}', '\x020000001d0024000500050017001700170008000400130062001d0001000000276af5002cbd9a13dace6c166796d2180dbed51abc8b9447cf09de589c83095e7b864a7cb1c4c09508ba689cf974389f62bfb29f11c684a84bae3db0e2cde7baa8fe06bdab35e8beb0bb92c21a048dc7a9ba14c8d38b86da82aa13df092dd2df97d1c6e025e09fe1373e3df5bbda9ef9a0ec0efe060008001100160002000600080011001600020017000d00000012000b001a0018000f00030005001000090014001b001c0004000c001300020006000a0015000e0019000700010005000c0019001c002400000029002a006d006e00db00dc00f200f30054010200060016000f00180008001100100005000e000b001a0015000c001300190009000a00120007001b0001000d00c13db13d1a3d033df93c743c743c6e3c3d3c3c3c0f3c0f3c0b3c003c003c6f3b0b3bc13a573a3a3a1539fd384836200029000000040013001c00a300a9009c00a20005000d000e001200b300b900aa00af002301300184008a008f00940013011801e000e700ed00f1003a014301ba00be00020109017700830047014b01c600cc004c01530163006c00f300010105001c009c00af00b300b9002301300184008a008f00940013011801020009006b0065006c00730077006f0072007400680000000000000000000000180006006200720061006e0064007400000000000000000000000000000000000f0006007200750062006200650072000000000000000000000000000000000010000600710075006100720072007900000000000000000000000000000000008907f41e6e26022c47385a39a248484c1e664c68eb714b76458178916597bc9b81b14cbe56c41a068907eb07150eee154b16be1bf41efb1f73239b246e2656272a2a862b022c4d30ac3147385a39853f5843fe46a2480849a34a8e4b484c8b4cbd4d735ece5fdc641e662c663e684c68eb71d57342764b766278df7b45813885a88ee58e6a8f5f9078913492ce951d962696f1966597d299bc9b3b9e269fb9a055a32ca41ca577a916ada8af81b1d7b50db8b7bb98bd43be4cbebdc12ec256c41bc9e4d7ccd8f4d9badaeedef3ded9e12fe68ee9bbe918ed07efacf1fbf34ff412f7fcf72ffcc8fcdafc042029010420202020212020202020212120202001202010212020200000', 'A fire destroyed a tyre warehouse in Kelsworth on Monday afternoon. About 85 firefighters fought the blaze at the Brandt Rubber depot on Quarry Road, and a school was evacuated. Two workers were hurt. Kelsworth fire service said the cause was under investigation and told residents to stay indoors.', '1
Kelsworth	7	5	
Brandt Rubber	0	1	
Quarry Road	3	1	');
INSERT INTO public.contents VALUES (21, 'Two hurt as Brandt Rubber blaze sends black smoke over Kelsworth', '{"id":"sample-21","title":true,"text":true,"published_at":"2025-03-10T18:10:00Z","source":"The Evening Ledger","event":"fire-kelsworth","story":"fire-kelsworth","url":"https://news.example/21","fictional":true}', '\x0200000022002c00040004001800180018000800050016005700220001000000276af500dace6c166796d2180dbed51acef570477ae94649a4c7e64c041d5255cf09de589c83095e35cba465e40943692b5bc570d00cd67128ba8589c586088db1c4c09562bfb29fcd3a73a7a92ac4bae2cde7babcddcfbca8fe06bdab35e8beb0bb92c21a048dc7b1d2dbc7a9ba14c882aa13df092dd2df97d1c6e0373e3df5bbda9ef9cc21d0f9030019001e00140002001f0012000e00050001000300110021000700150017000c0008001e00140002001c00160010001b0001001d001a000a00200013000d000e0005000f0006000000180009001e00140002000b0004000a001b0024002c00000040004100c500c6000f011001530114001e000e0005000c001300150017002000010008000d0012001f00070016000a001c000b0010001a001800090011003a417740a13ef03db83cad3c483c103c063cfe3be93bd63ba03b8c3b273bcb3abc3ab83a71396e395339363936392d38130019000c00120026002b002c00310074007a00e500e90061006a006e007300d900df00370040007b007f00ea00ee00200025001a001f0056005b00a200a800d200d80095009e0044014801a900ad00c600cc00180124012a012e0145004c00130025000c001200260031006e007f00e500ee0061006a00d900df00370040001e0006006200720061006e0064007400000000000000000000000000000000001400060072007500620062006500720000000000000000000000000000000000010009006b0065006c00730077006f007200740068000000000000000000000016000600710075006100720072007900000000000000000000000000000000001a00060070007500700069006c007300000000000000000000000000000000004b11f916f41e022cac31f53b58430849484cbd4deb717891909f1ca558aad7b54cbe2ec2b5d8ccd8f4d9dafcdb0489075c0b150e4b11e815f916f41e022cc62cac31223647385a39f53bd23e5843fe46a2480849484c8b4cbc4dbd4d095612565158da5cce5fc96118621e663c666270eb71d573df7b41814581ac849a85a88e6a8f29905f9078913492ce956597c699bc9b259d3b9e269f909fb9a0dfa22ca41ca5aba958aa68aad7b5b3bc43be4cbebdc12ec2c7ce7cd4e4d7b5d8ccd857d9f4d94edaf3de2fe6b1e607efacf112f758f72ffcc8fcdafcdbfe0429010420202020202020202020200021202020212021202020220120102120200000', 'Two workers suffered burns when thousands of tyres caught fire at the Brandt Rubber warehouse on Quarry Road in Kelsworth on Monday. Pupils at a nearby school were sent home as black smoke covered the town. Some 85 firefighters will stay at the Brandt Rubber site overnight.', '1
Brandt Rubber	0	5	
Kelsworth	7	4	
Quarry Road	3	1	');
INSERT INTO public.contents VALUES (8, '青岚县发生6.1级地震 震源深度10千米', '{"id":"sample-08","title":true,"text":true,"published_at":"2025-03-05T09:20:00+08:00","source":"云帆新闻网","event":"quake-strikes","story":"quake","url":"https://news.example/08","fictional":true}', '\x020000002a00390005000500180018001800080000000a003b002a0001000000accd5509fe8d3118b578461eb0660b226f463826e15a98262f7a15281af4082d88b02432901bbf385d57da3b07444e421e02a459491357619b8ed26d1dcab271e124b28102349c83ae2bb184814c0d8526497e85b92bc59de1255da1f87584a25c36b8a61ed6bba7c7e2dfadea2e4eaf9e28bdb0c92a35bfd3b5ecc3e32c61ce6b6f3ed2f52b4ad39a9323d93b99aee1be49a4e9a397d4f6e4305af763f640f8135700fac10371fc1100020023000100140025001900270016000e001200280008001100020023000100140025001900270016001f000f000d00170005001d00250020000e0003000b002100180015001a00000013000a001b000900040029001c0007000c0026000d00170005001d001e00240022001000060009001c002500300039000000140015003d003d00530053006f006f008000250019000100270029001c0009002100180007000c0003001e002400220010001f001b0015001a0026000f0013000d00bd3ecd3d333d2a3d203d103d633c4d3c4d3c1e3c1e3c123c003c003c003c003cd53bf23ac83ac83a6b3a4e3a0839a63809000b000c000e00030005000e00100063006500650067005c005e0049004b004c004e00670069006a006c00430045007600780079007b007b007d007d007f00340036005a005c004e005000500052006c006e00360038005600580038003a0009000b000c00100003000500630069005c005e0049004b004c004e006a006c001810d11a653c794a8b7a367e779f75abd7b64ef633003500380089011406c10d1810d11a401c3e254325d727f32ead34653cda3cc542794a414e5851ea7657778b7a4c7b367ee87f128b9b8e1f902d9347950d9f779f1ea775ab15ae92b2d5b582b6d7b607b764bd0cbfeec2f2c535cc05cdcad1d6d4ade17be344e47ce558e8c9e894f34ef6b7f6edfe00202920040009200420000420200420290004200420040020202020200220202020290220202029042000', '3月5日8时42分，青岚县发生6.1级地震，震源深度10千米，震中位于石鼓坪镇。地震造成3人死亡、47人受伤，部分房屋倒塌。当地已启动二级应急响应，600名消防救援人员正赶赴震区。通往石鼓坪镇的公路因山体滑坡中断。', '1
岚县	3	4	
石鼓	3	2	');
INSERT INTO public.contents VALUES (9, '青岚县发生6.1级地震 震源深度10千米', '{"id":"sample-09","title":true,"text":true,"published_at":"2025-03-05T09:55:00+08:00","source":"每日转载","event":"quake-strikes","story":"quake","url":"https://news.example/09","fictional":true}', '\x020000002a00390005000500180018001800080000000a003b002a0001000000accd5509fe8d3118b578461eb0660b226f463826e15a98262f7a15281af4082d88b02432901bbf385d57da3b07444e421e02a459491357619b8ed26d1dcab271e124b28102349c83ae2bb184814c0d8526497e85b92bc59de1255da1f87584a25c36b8a61ed6bba7c7e2dfadea2e4eaf9e28bdb0c92a35bfd3b5ecc3e32c61ce6b6f3ed2f52b4ad39a9323d93b99aee1be49a4e9a397d4f6e4305af763f640f8135700fac10371fc1100020023000100140025001900270016000e001200280008001100020023000100140025001900270016001f000f000d00170005001d00250020000e0003000b002100180015001a00000013000a001b000900040029001c0007000c0026000d00170005001d001e00240022001000060009001c002500300039000000140015003d003d00530053006f006f008000250019000100270029001c0009002100180007000c0003001e002400220010001f001b0015001a0026000f0013000d00bd3ecd3d333d2a3d203d103d633c4d3c4d3c1e3c1e3c123c003c003c003c003cd53bf23ac83ac83a6b3a4e3a0839a63809000b000c000e00030005000e00100063006500650067005c005e0049004b004c004e00670069006a006c00430045007600780079007b007b007d007d007f00340036005a005c004e005000500052006c006e00360038005600580038003a0009000b000c00100003000500630069005c005e0049004b004c004e006a006c001810d11a653c794a8b7a367e779f75abd7b64ef633003500380089011406c10d1810d11a401c3e254325d727f32ead34653cda3cc542794a414e5851ea7657778b7a4c7b367ee87f128b9b8e1f902d9347950d9f779f1ea775ab15ae92b2d5b582b6d7b607b764bd0cbfeec2f2c535cc05cdcad1d6d4ade17be344e47ce558e8c9e894f34ef6b7f6edfe00202920040009200420000420200420290004200420040020202020200220202020290220202029042000', '3月5日8时42分，青岚县发生6.1级地震，震源深度10千米，震中位于石鼓坪镇。地震造成3人死亡、47人受伤，部分房屋倒塌。当地已启动二级应急响应，600名消防救援人员正赶赴震区。通往石鼓坪镇的公路因山体滑坡中断。', '1
岚县	3	4	
石鼓	3	2	');
INSERT INTO public.contents VALUES (10, '青岚6.1级地震已致3死47伤 救援力量赶赴石鼓坪镇', '{"id":"sample-10","title":true,"text":true,"published_at":"2025-03-05T11:30:00+08:00","source":"澜江日报","event":"quake-strikes","story":"quake","url":"https://news.example/10","fictional":true}', '\x020000002a0034000400040018001800180008000100120046002a0001000000a0dd3415fe8d3118b578461eb0660b226f463826e15a98262aed5b2a1af4082d901bbf385d57da3b07444e42b73e7f4b3580e04da60947561e02a45949135761df42da6a9b8ed26df4e0966eaf511e71814c0d8526497e8578109f89b92bc59df87584a2c7e2dfadea2e4eaf9e28bdb0c92a35bfd3b5ecc32b2761c8169eaac9e32c61cef52b4ad34c8556d79a9323d9d996bfdcc32d18f5a397d4f6e4305af70ee862fcc10371fc220015002600110000000a001e001b001f000e000f00180005001c00060002001a000b0025002400010015002600110003000a00210020000f00180005001c00170019000d0010001d0023001600040029001b000700120013000c002800270009001a00080014000e001b002700340000001a001b00430043005a005a007b001a001b001000260024000b002500120013000f001d00010027000700280019002300160003001f000e00080029000200873fd53ecd3d573d173ddc3cdc3cbf3cb83cb73cac3c413cdc3bd03bb03b653b323b323b083bc93ac93a6f3a223a1b3a2100230010001200500052000600080029002d002300260026002800640066006600680016001800520054002d002f006d006f00620064006b006d004b004d0055005700570059003a003c001200140014001600740076005e0060001f0021002100280060006600500054000600080029002f0066006800160018006b006f0024000400ca4e29590a4e4853000000000000000000000000000000000000000033008901dd02d11a4325244f7b6b8b7a7e934795d79a82b6cad17ce5edea94f34ef60cf9330036008901dd021406c10d1017d11a4325d727e02cf32e6131ad34f83ada3c2847414e244fd351f753795c2e644e647b6bb7741575ea7657778b7a437b367e4d845c87128b9b8e1f907e9347955599d79ad69d0d9f779f92a21ea77eac17ada9ae82b607b7f2c51bcd93cfcad1f1db37dd7bde82e02fe144e47ce5c9e8edea94f34ef6b7f60cf98cfeedfe00202920040000202000042000002020200420202004202000202020022000202020212921202020202000', '记者从青岚县应急管理局获悉，今天上午发生的6.1级地震已致3人死亡、47人受伤。震中石鼓坪镇房屋倒塌较多，进镇公路被滑坡阻断。600名消防救援人员携带搜救犬徒步进入震区，二级应急响应已经启动。', '1
石鼓	3	4	
青岚	0	3	
岚县	3	1	
今天上午	0	1	');
INSERT INTO public.contents VALUES (11, '直击青岚地震：石鼓坪镇多处房屋倒塌，公路中断', '{"id":"sample-11","title":true,"text":true,"published_at":"2025-03-05T14:10:00+08:00","source":"东岭晚报","event":"quake-strikes","story":"quake","url":"https://news.example/11","fictional":true}', '\x020000002b003500050005001800180018000800000011003f002b00010000002d25260036c23f0396331d097748660cfe8d3118b578461eb0660b22e15a98268cfd892a1af4082d9b3f862f07444e42ac36c453e212235c491357616585c66176dff06c9b8ed26de124b28102349c83ae2bb18426497e85b92bc59dd5e723a1e1255da1f87584a21ed6bba7c7e2dfad9e28bdb0c92a35bfd3b5ecc3e32c61ce47edc9ce6b6f3ed24c8556d79a9323d9bf2981e037eda4e03b99aee1be49a4e9a397d4f663f640f8c10371fc0200220028000e00190007001d000a0016001b001e00120013000500260014000d000400150028001a00290018001f000e00190007001d0001000a0016001b002000170025000c000f0028002100110006000b00080000002a001c000900030024002700230010001e000c00170023002c003500000016001700300030004b004b0062006200770028001b0016001e0006000e002400270009001a0021000200220023001000200017001c000800000025001200040029004a41d13eff3d3a3d383d2d3dd43ca63c343ccb3bb43b883b883b7f3b7f3b463b463bb53af239f239bd39963968396839040006000f0011000d000f001200140056005800070009006a006c006d006f0066006800270029005200540000000200020004006f007100710073004300450046004800640066005c005e005f00610048004a00140016001e00200029002b00000006000d0011001200140056005800070009006a006c006d0073006600680089017116d11a843399729b8ee8a284a51ea782b6c6c3f2c55fc735ccc9e894f34ef6330035008901140618103a1371161017bd18d11a4325d727f52b7a2cbc318433ad348f3fc542c942794a7f4f58512b6799728b7a367e128b9b8e2d9395961298779fe8a284a51ea72fab75ab7eac82b6d7b6d0b96dc275c3c6c3f2c55fc72ccb35cc05cdcad17bde44e44ee858e8c9e894f35af44ef6b7f6d2f6edfe57ff2020201020292000202000042010201020042900040420200400202020022020202021292020022020292000', '青岚县5日上午发生6.1级地震，震源深度10千米。记者在震中石鼓坪镇看到，多处房屋倒塌，居民在操场避险。截至中午，地震造成3人死亡，47名伤者已送医。消防救援人员正在抢通被山体滑坡掩埋的公路。', '1
石鼓	3	4	
青岚	0	3	
岚县	3	1	');
INSERT INTO public.contents VALUES (14, '鸿骥汽车召回12万辆电动车 电池存在起火隐患', '{"id":"sample-14","title":true,"text":true,"published_at":"2025-03-07T10:15:00+08:00","source":"云帆新闻网","event":"recall-announced","story":"recall","url":"https://news.example/14","fictional":true}', '\x0200000020002d000400040017001700170008000000110039002000010000001a9b9b047da9520667c94a08b7248713f884c615fe8d311877c55d1c9efcc81ce225ce3213b4a536f922884475917a4dcd44534fca964052419c4156b16b8c5a201e835e5a7cb3601c9b1d67824abf6aefb94f7aae2bb184ef5806905866f69d7945d8addb1e48b15b1142b59cb71bc644dc66dcb5556be99d4200ede136f4f7190014001d000c001a001700080018001c000b0019001400130016001d000c001a00120017001f0008000f0006000d000200090007001c001e00050015001b0011001900140004000000100008000f000a001000010003000e000a001c0021002d00000016001700400040004f004f006f0008001000140017001c0019001d0005001b0011000400000018001f000a0012000900030006000b00160007000e00b540af3e243e423d1a3ddd3c563c003c003c003c453b453ba83aa33a883a593a153a913991394b39c5385f380a380e00100059005b00020004000a000d00120014000000020004000600460048004a004c004c004e005500570057005900100012002b002d006000620025002700360038006a006c0031003300140016001d001f003b003d006c006e000e00140055005b000000060025002a00460048004a004e002b002d0060006200b00dc110e7153e1fd6318b3781487b4ab966d7758b788f8f0996dad0efd931f2e6ff3500370096006405b609b00dc110e7153e1ffa20c022d6318b374d38d0428148a7497b4a9b50055328534d5b5e5f0860b9669b72d775db7568778b78aa7ba27c367e8f8f09968796809a0eb0e3b124b490bbdcc144c887c8c4c9dad0c6d16ad4efd97edcc4e465e7d8ef65f131f2b3f9e6ff200000202020292020202020040220002020210420042020202100202020102000', '鸿骥汽车7日宣布召回12万辆星驰电动车，原因是电池包密封不良，进水后可能短路起火。此前该车型已发生5起自燃事故。鸿骥汽车将为车主免费更换电池包，并建议更换前不要在地下车库充电。', '1
鸿骥	6	5	');
INSERT INTO public.contents VALUES (15, '5起自燃之后，鸿骥汽车宣布召回星驰电动车', '{"id":"sample-15","title":true,"text":true,"published_at":"2025-03-07T13:00:00+08:00","source":"东岭晚报","event":"recall-announced","story":"recall","url":"https://news.example/15","fictional":true}', '\x020000001b00280004000400130013001300080000000f0032001b00010000001a9b9b0487e7ac13fe8d311877c55d1c9efcc81ce225ce32f62aa74d213dce4ecd44534fca964052b16b8c5a201e835e1c9b1d67efb94f7aac56747eae2bb184fe8cfb89e87aa28fef5806908c66da9a5866f69ddb1e48b15b1142b59cb71bc6b4fc83ce44dc66dcb5556be90f00170015000d0012001a000c00140005000a0003000900070006000400190015000d00010012001a000c0014000800160000000b0005000a0011000c0002000f0017000e0015000d0010001800130008001d0022002800000014001500440044005300530064000d00150012000c001a0014000600040019000500170007000000030010000b000e00180002002240e23f4a3e6b3d323d763cb83b2b3b2b3bb23aa73a993a413ad039c339df3875387538b53609000b00070009000b000d000f0011000d000f00110014001f002100210023002300250016001800020004001b001d003c003e0019001b005d005f003e004000550057005f0061004c004e0009000f00070009000f0014001f0025003c0042000200040019001d005d005f003500c110e7158b370d384e3938504d5b0860d775aa7b44c831f2b3f9e6ff3500b609340cc110e7150b2291368b370d384e395f430a440646a7497b4a38500553a7534d5b0860b9663675d77532778b78aa7ba27c367e238cad8c8f8f4c93809a9e9d54b0e3b144c866c887c81bcd66d26ad4c4e4cbefd8ef31f23bf8b3f9e5ffe6ff20102029202020200402002021202004200020042021002020202000', '因电池包密封缺陷可能导致短路起火，鸿骥汽车今天宣布召回星驰电动车共12万辆，并免费更换电池包。今年以来，星驰已发生5起自燃。消息公布后，鸿骥汽车股价下跌7%。', '1
鸿骥	6	5	');
INSERT INTO public.contents VALUES (16, '5起自燃之後，鴻驥汽車宣佈召回星馳電動車', '{"id":"sample-16","title":true,"text":true,"published_at":"2025-03-07T14:20:00+08:00","source":"海灣電訊","event":"recall-announced","story":"recall","url":"https://news.example/16","fictional":true}', '\x020000001c002a000400040013001300130008000000100033001c00010000001a9b9b0487e7ac13fe8d311877c55d1c9efcc81ce225ce32f62aa74d213dce4ecd44534fca964052b16b8c5a201e835e1c9b1d67efb94f7aac56747eae2bb184fe8cfb89e87aa28fef5806908c66da9a5866f69ddb1e48b15b1142b59cb71bc6648720ceb4fc83ce44dc66dcb5556be90f001700180015000d0012001b000c00140005000a00030009000700060004001a0015000d00010012001b000c0014000800160000000b0005000a0011000c0002000f0017000e00180015000d0010001900130009001e0023002a00000014001500440044005300530064000d00150012000c001b001400060004001a00050007000000170003000b001000190002000e0056402240ed3da23d603d943cde3b583b583bbc3ab33a4e3ae439df39e638a738a7380837ab3609000b00070009000b000d000f0011000d000f00110014001f0021002100230023002500160018001b001d003c003e000200040019001b003e0040005d005f005f0061004c004e005500570009000f00070009000f0014001f0025003c00420019001d00020004005d005f003500c110e7158b370d384e3938504d5b8c5f0860d775aa7b44c831f2b3f9e6ff3500b609340cc110e7150b2291368b370d384e395f430a440646a7497b4a38500553a7534d5b8c5f0860b9663675d77532778b78aa7ba27c367e238cad8c8f8f4c93809a9e9d54b0e3b144c887c81bcd66d2e4d36ad4c4e4cbefd8ef31f23bf8b3f9e5ffe6ff2010202920202020040200202120200420002004202100200020202000', '因電池包密封缺陷可能導致短路起火，鴻驥汽車今天宣佈召回星馳電動車共12萬輛，並免費更換電池包。今年以來，星馳已發生5起自燃。消息公佈後，鴻驥汽車股價下跌7%。', '1
鸿骥	6	5	');
INSERT INTO public.contents VALUES (17, '澜东高铁开始试运行 全程缩至85分钟', '{"id":"sample-17","title":true,"text":true,"published_at":"2025-03-08T12:00:00+08:00","source":"澜江日报","event":"railway-test","story":"railway","url":"https://news.example/17","fictional":true}', '\x0200000024002a0004000400170017001700080000000c003700240001000000276af5006b0cbf19da51e9251d41f8350b40d238dae48b3a8e279d3c82714f42e657ed4413a3cb4ff632f052e212235cc170845d824abf6a1d33df7e08ec067fae2bb184d3bf598854391b92f551cc97650d6a99ec5e659fd73a0fa3a6b6c4adf68f8bb63535b0cf5929d1d1cb4ee0d7a1548cde9d23dbe3c07b34f6f71e49f7135700fa711a20fb3343a6fb0ee862fc0a0014002100110018001c00000020000b0012000200150003001a001e000400130019000a001400230011000f000a0014001f00220009001b000c0008000d00160007000100050006000e0010001d00170000000700170021002a00000012001300310031004f004f006a00140011000a000e000600150003000100050021001f001d0002001e0007001800230009001c000f0017001b001600f03f783ebd3d483d2d3dba3cba3c313c313caa3b263bdb3a8d3a8d3a863a643a473acd391539fb38f0385d38cd300200040006000900000002005b005d0059005b001c001e001e00200053005500560058000400060035003700600062001a001c00210023004f0051000a000c0029002b003d003f000c000e002e003000620064003f0041004c004e00020009000000020059005d001a002000530055005600580035003700600062008503401a3221b1331061237f829b3b9ed7bcf1c4c3d525ed35003700380046038503ad0610175519401a3221a22aee2bb133b435323cf840755047513e59885d1061006a6e6f2476d97a237f058119863287be8bd08d0b8f5599e099829b3b9e46abf8b0d1b219b459b6c5b9d7bcc7c4f1c42bc8adcd3dd2c3d531e56cec25ed89edf0f262fd04292020022920200020291004042020042000002020202020020020202029200420042000', '8日上午，首趟试验列车驶出澜江南站，澜东高铁进入试运行阶段。澜东高铁全长326公里，设计时速350公里，沿线设7座车站。开通后，澜江至东岭的旅行时间将从5小时缩短到85分钟。', '1
澜东	0	5	
澜江	0	1	
东岭	0	1	');
INSERT INTO public.contents VALUES (22, '白鹤岭隧道发生多车追尾事故 致2死9伤', '{"id":"sample-22","title":true,"text":true,"published_at":"2025-03-11T08:30:00+08:00","source":"云帆新闻网","event":"crash-baihe","story":"crash-baihe","url":"https://news.example/22","fictional":true}', '\x0200000024003400040004001500150015000800000011003600240001000000f9c2f60b7748660ca0dd341500997117fe8d31180dbed51a147ab81db0660b223f752e26e229952836d8fc2e0cead83ce65dca4eb6136f512d44f459f78be05fc8a156605a7cb36034443e69824abf6ae50dc27f8567078d104732ac6428e0b614e001b72b2761c890c002cb6b6f3ed2f52b4ad377155ad6e18688df13217ee017131ce2ee303fe5ab8570ece136f4f71a000a000c000800040012000d0011001f0005000200150019001d0006001a000a000c000800040012000d0011001000130021001b000500070015001c000000140016001700110009000f0018001e0020000b001a000a000c000800220003001100230001000e000d001f002a0034000000130014003b003b00550055006e001100080012000d0004000f0018001e0020000700100023001700220003001b000b001a001c000e0000002a419e3fbf3dbf3d053d673c533c613b613b593b033b973a703a293a293acf39cf39703852388b370c360b000d00030005000700090009000b00050007004a004c004c004e004e005000500052003300350029002b00640066003e0042005d005f005f0061002f003100520054000000020038003a006b006d003b003d0007000d00030007004a005000500052003300350029002b00640066003e00420032003900244f7b6b2375367ef481f083928428a1b7a828bbdfc9d0d8bde265e728fa3200360037003900d607c10da511af120913a221c524ce246c27fd28fe28ad34ce467a4a074c714cc64d244f58517856455be36111622b67cd687b6b237568770a780f7b367ed581f481f0836684928428a1b7a828bb0bbd0ec2dfc9f4d000d4d0d8bde265e78eec99f128fa29100020200404202000002002202020202020040004022020002120200420002000202000', '11日6时许，白鹤岭隧道发生多车追尾事故，涉及7辆车，造成2人死亡、9人受伤。临溪市交警部门表示，事故由一辆运煤货车刹车失灵引发。目前白鹤岭隧道已恢复通行，事故原因正在进一步调查。', '1
临溪	0	1	');
INSERT INTO public.contents VALUES (23, '望海湾大桥发生多车追尾事故 致15人受伤', '{"id":"sample-23","title":true,"text":true,"published_at":"2025-03-11T10:10:00+08:00","source":"云帆新闻网","event":"crash-jinsha","story":"crash-jinsha","url":"https://news.example/23","fictional":true}', '\x020000001a00280004000400110011001100080000000f002c001a00010000007748660cfe8d311891db291cfea2923c0cead83cede9cb41b6136f512d44f459c8a156605a7cb36034443e697fda3d82c04e048d68caa0ae6428e0b6f0c709c16ed137d16b6f3ed2f52b4ad377155ad613217ee0ee303fe5dafa07e8e136f4f7135700fab44677fd16000f00030001000a00060009001400100012001300180016000f00030001000a00060009000800190015001100100012000c000e000900020005000d00040016000f0003000b0009001700000007000a00190020002800000014001500390039004f004f00670009000a000100020006000f0005000d000e000800170004000c000b001100120007000a42f73d463dcc3cc03c2f3c0e3caa3a9d3a913a91395b392c392c396a384938f9370b000d0007000900050007004600480009000b000100050048004a004a004c003c0040002a002c005d005f004c004e0039003c0058005a0031003300120014006400660007000d000100070046004c00390040002a002c005d005f004c004e0058005a00c10d7e4a145c367ef4819284b7a828bbbcda6adc7cdfbde265e728fa48fa3800c00bc10da2211c23c5246c27fd287a4a7e4a074c444d58517856455b145cf95fe3612b67cd6868770a780f7b367ed581f481668492841695b7a86eb328bb4cc978dabcda6adc7cdfbde227e365e7b1e83bf828fa48fa102020022020202020202020292020290420200400000020040400', '11日8时许，望海湾大桥发生多车追尾事故，涉及21辆车，造成15人受伤。嘉浦市交警部门表示，事故由桥面突发团雾引发。目前望海湾大桥仍然封闭，事故原因正在进一步调查。', '1
海湾大桥	0	5	
嘉浦市	3	1	');
INSERT INTO public.contents VALUES (24, '运煤货车刹车失灵，临溪白鹤岭隧道7车相撞', '{"id":"sample-24","title":true,"text":true,"published_at":"2025-03-11T12:00:00+08:00","source":"澜江日报","event":"crash-baihe","story":"crash-baihe","url":"https://news.example/24","fictional":true}', '\x0200000024003600030003001600160016000800000010003800240001000000f9c2f60b7f6dcc1287e7ac13009971170dbed51ab0660b223f752e26e22995288cfd892a36d8fc2e228e6e3624003c3d32591447f62aa74de65dca4eb6136f5178985d5c7bea0e5ef78be05f824abf6a22a74677e50dc27f7fda3d828567078d14afab933b8363a0104732ac14e001b790c002cbc260c4d104e70ddae18688df17131ce29d23dbe3ab8570ecbbf972f712001b001f00200000001c00230009000e00060013000a000b0002001100070012001b00000015001a001c00010009000e00060019001f0020000d0013000a000f000b0004000500170008001000000015001a001e0014001b000c0018001d000600160004002100220003000d002c0036000000140015004c004c00640000001b0006001f0020001600050018001d00210012000c001c0022000f000b00080010001e000d0003001400fa3f8c3e533eed3ded3d5b3c013c003c003cc93b8c3b803a6e3a4f3a253afd39f139f1399b397539a5382a3709000b00020004000e001000040006000600080059005b003a003c0052005400540056005c005e00000002004e0050000b000d005f00610033003500120014003f00410042004400470049002f0031006100630049004b0009000d000200080057005b003a003c00520056005c005e00000002004e0050003700a5110913fe282a2bce46c64d0b5311628d6b2375f08328a10bbdd0d88eec320037003900d607a511af1209139814a41ba81b961e0b22ce24db240225fe282a2b5d32ad344138ce463b488d48bd4b714c9e4c444dc64d0b53375911621d698d6b2375f08392841a8c959628a1b7a80bbd51c10ec2cbc2c7c493c71bcd0fd2d0d8a8df95e3cce58eec99f1e5f2fdfb29021020042020002000002020200220201020042000200420000220212020202020200100', '今天清晨，一辆运煤货车在临溪市白鹤岭隧道内刹车失灵，导致7车追尾相撞，2人死亡，9名伤者被送往临溪市人民医院。货车司机已被警方控制，隧道封闭两小时后恢复通行。', '1
临溪	0	5	');
INSERT INTO public.contents VALUES (25, '团雾突袭嘉浦望海湾大桥，21车连环相撞', '{"id":"sample-25","title":true,"text":true,"published_at":"2025-03-11T16:30:00+08:00","source":"东岭晚报","event":"crash-jinsha","story":"crash-jinsha","url":"https://news.example/25","fictional":true,"section":"Sports"}', '\x020000002200280004000400120012001200080000000f003200220001000000ac7007010b0f840185ca3f1087e7ac13fe8d311897c2b21891db291ca5459f1eb1238427228e6e36fea2923c24003c3d14bf9544d65c5646bf12bd5199d02a547fda3d828c2ebd821a17b689c04e048d63476b9368caa0aef0c709c1917224c387fc19cbcc3514cf6ed137d1f52b4ad3c7fa9edc92562ee187759fe467ff1ee7dafa07e8b44677fd15000d00020016000e002100090018000b001d001f001c0013002000120016000a00030017000f00110004002100090018000b001a001b001900130008000100060005000c00140007001e000000100009001d00240028000000130014003e003e00520052005d001300180016000b000800060007000000100015000d00020004001b001d001c0005000f00833e2e3ef13c983c203c203c003c003c003c9e3b9e3b9e3b983b6e3af039f039e0396c381a001d000f00110007000b001100130040004200470049005200540058005a005a005c000000020002000400040007002700290034003600140016001700190049004c00250027003e0042000f00130002000b00470049005200540058005c0000000200270029002c270b53145c876c3e8473841695629665d2bcda6adc27e34ae8b1e848fa14091c0cc10d2f1275127f157a161c232c273e2c3c3d49426b477e4a444dbc4e0b53145c876c367ed5813e8473845585f686208dae8e16956296b2af47b5eeb91ec94cc91bcd65d2a8d5f6d575dabcda6adc20de90e227e34ae8b1e89de948fab7fed8fe2010211020202029200002200020012120020229042029002000042020201000000400', '受团雾影响，嘉浦市望海湾大桥今天早高峰发生21车连环相撞，15人受伤，均无生命危险。嘉浦交警介绍，当时桥面能见度不足30米。大桥已于下午解除封闭。', '1
海湾大桥	0	4	
嘉浦望	0	3	
嘉浦市	3	1	
嘉浦	0	1	');
INSERT INTO public.contents VALUES (2, 'Ferry Marlin Star runs aground off Skerrow Point with 214 aboard', '{"id":"sample-02","title":true,"text":true,"published_at":"2025-03-03T07:45:00Z","source":"Daily Digest","event":"ferry-aground","story":"ferry","url":"https://news.example/02","fictional":true}', '\x020000000b000b000100010008000800080004000200150015000b00010000003825343feb1b473fc0a47650ba44a095770cbaa2e4ba90a624f3a5b7b2554ac9145adbc906a11eecbc8761f40400000008000a0002000500070006000300010009000b000000400002000600080005000000070004000900c63d083dc63cb33c763b4d3b5839ae36120016002b0030000d00110017001e0006000c0023002a00000005003a0040000d001e002300300000000c003a004000000006006d00610072006c0069006e00000000000000000000000000000000000700070073006b006500720072006f00770000000000000000000000000000002c0d9e120818601b4f2b6a3afd462a49ac67046aa783ab89e88ef28eba9c329d25a4d4a95ed923eb3eef2c0d9e120818601b4f2b6a3afd462a49ac67046aa783ab89e88ef28eba9c329d25a4d4a95ed923eb3eef210420012220212121200100', '', NULL);
INSERT INTO public.contents VALUES (27, 'Ferry with 312 passengers runs aground off Norway', '{"id":"ferry-en","title":true,"text":true,"published_at":"2019-05-03T08:00+00:00","source":"ferry-en"}', '\x020000001a0023000500050014001400140008000400120056001a0001000000defde0139a59f331aa8445401bc5f946c0a47650fdf8e553a9aae95dd2239a61c544c06d5d28c0719573d87ef39e387f770cbaa25e84c9a2e4ba90a6a0018aab5bbf35aecc1312af4bae3db0ebdf71b03989e2bafc245cc2146190c8e9d4e6d7501438e545d08cf10c001700000004000e0006000c001800170000000a000e0019000700060003000900000007001100120013000b0008000d00010016000500140015001000050002000f00190006000f0015001f00230000003100320081008200cb00cc001601170141010000190007000e000500080006000a0013000b000c00040002000f00160011001200180003001000c140823e183ec73d9e3dad3c753cce3bb43ab43a7c3a503a453a453ac339373937392639793738360f00190063006800710076001f002600fb000401e500ea002b00310052005500d000d800da00e400000005001a001e0029012d012e013301f600fa00b400b900bd00ca003a00420082008d000e0115010f00260063006800ae00b900f6000401da00ea002b00310052005500d000d800060006006e006f0072007700610079000000000000000000000000000000000003000b00680065006c00690063006f00700074006500720073000000000000000b000a006200720069006700680074006b00650065006c000000000000000000050009006400610072006b006f00760073006b00790000000000000000000000aa165a264f2b2a49b554c558046a4772f28eba9c329d5baa18c683e334e9bfe93eefa1f91406b00ca50d1f0f6a11aa16b51b5a2601284f2b2e2c8f2ff230e73bb43d8a462a49a34aae4bf24c794db554c5587f5ac75e2b663a68dc68046aa96c896f7571ad7147724276b177997a938278835d8467879e8b528ef28ef194d4951d96ba9c329d5d9fb9a037a355a35fa85baa9db419b626bb98bd0ebf77c37fc370c518c61bc92bc9f0cbd6d6f0d7b2daf3de83e334e9bbe9bfe978eaf9ee3eef40efa8f002f44ff412f7daf8a1f95ffd200020222021212021002021200120202020202001042104202000', 'A ferry carrying 312 passengers ran aground in a storm off the coast of Norway. Helicopters rescued the passengers, and the coast guard is investigating. Its operator, Brightkeel Group, suspended Oleg Darkovsky, 54, the captain. Darkovsky said he lost power in the storm.', '1
Norway	3	4	
Oleg Darkovsky	5	2	
Brightkeel Group	2	1	');
INSERT INTO public.contents VALUES (32, '云南春茶价格上涨', '{"id":"tea-zh","title":true,"text":true,"published_at":"2019-05-04T13:00+00:00","source":"tea-zh"}', '\x020000000e001000030003000a000a000a000600000007001a000e0001000000f8b44c122cb22a19e99cf32c7086933c4b63b95921a9ad68a518937033f4ee72b0c7ba8342e7c68f39af41b3ae6f09ccc7fa9edc3c9cd9f802000d000b00090002000d0001000a00050004000600030007000c000800000003000b0010000000080009001d001d002b000c00080001000a000d0005000200030000000400ba3cba3c8e3c8e3c833c803b5d3b8d3a8d3ae43923002500260028000f001100110013000200040014001800000002001d001f0028002a0018001a002300250026002a000d00130014001a00000002001d001f00a10470316f81fd8a35947dad45fea1041409e51e70315e38464a355101632d786f810386ad86fd8ad48be5933594da964a9d82ab4fad7dad74b566d264f24cf845fe202029202020000020102000202000', '今年云南春茶产量下降，收购价格上涨两成。茶农说，干旱影响了茶树发芽。', '1
云南	3	4	');
INSERT INTO public.contents VALUES (33, 'Beekeepers of Tarnwick harvest a record crop of heather honey', '{"title":true,"published_at":"2026-12-30T05:08:49Z","source":"Moorland Post","url":"https://moorland.example/honey"}', '\x020000000700070001000100070007000700040002001a001a000700010000008a8a4f2537dbbd3671731a62949c3f7f919f349b493f46dd9b3dc2ed0200000001000400060005000300070000003d0004000100060000000500020003006d3d953c953c853b853be439e4392100270017001e0028002c000e0016003000370000000a0038003d0021002c000e001e0030003d0000000a0002000a006200650065006b006500650070006500720073000000000000000000000008007400610072006e007700690063006b000000000000000000000000002e17ae191a22bd27c82df12f8033113db83df147dd68a5724f77e280d68d0c9216a5afa526b154b7dcc749d684d9e8ecbaf04ff42e17ae191a22bd27c82df12f8033113db83df147dd68a5724f77e280d68d0c9216a5afa526b154b7dcc749d684d9e8ecbaf04ff42120222020202000', '', '1
Tarnwick	0	3	');



INSERT INTO public.corrections VALUES (1, 'rename', 'story', 'en', 1798607327, NULL, 1, 'The ferry affair', NULL, '{}', '{}', NULL, NULL);
INSERT INTO public.corrections VALUES (2, 'split', 'event', 'en', 1798607327, NULL, 26, NULL, NULL, '{"from_ids": [1], "article_ids": ["sample-03"], "namespace": ""}', '{"event": {}, "story": {}}', NULL, NULL);
INSERT INTO public.corrections VALUES (3, 'link', 'story', '', 1798607328, NULL, 31, NULL, NULL, '{"from_ids": [32]}', '{}', NULL, NULL);
INSERT INTO public.corrections VALUES (4, 'unlink', 'story', '', 1798607329, NULL, 30, NULL, NULL, '{"from_ids": [29]}', '{}', NULL, NULL);
INSERT INTO public.corrections VALUES (5, 'alias', 'entity', '', 1798607329, NULL, 0, NULL, NULL, '{"spellings": [["Brightkeel Group", "\u660e\u821f\u96c6\u56e2"]]}', '{}', NULL, NULL);



INSERT INTO public.counters VALUES ('stemmer', 301);
INSERT INTO public.counters VALUES ('runs', 1);
INSERT INTO public.counters VALUES ('corrections', 5);
INSERT INTO public.counters VALUES ('changes', 56);
INSERT INTO public.counters VALUES ('consumed:entities', 56);
INSERT INTO public.counters VALUES ('consumed:links', 56);
INSERT INTO public.counters VALUES ('consumed:alerts', 56);
INSERT INTO public.counters VALUES ('feeds', 1);



INSERT INTO public.events VALUES (12, 'en', NULL, 12, 13, 8, 1741258800, 1741274700, 2, 2, 12, '\x0100010027006000d82119074682db0d9ed6631a147ab81d642032249a59f33101d90e32b64a043b68a9973bc9686a3c2173863c8ace7b3d334ed23d41ef5545d213d14eac92f74ecd44534f76db8e50eb554c5380684e53c0695a5b77444762f13b8664cb85ac6bfe363b7437c1c98b7a379eaa01b57aab2ded96b0c926a9b22ed645bebb81ffbf3b8109c63e2f8ecc49af27d6fb9e76d7caf979e72878b3eb1b1444f1ab2bbd2a003c000049372037003c003ce62fdd30003c0000e8274e2600380000fd2f3f2f003c0000962afa2800380000d427d728003800002533d032003c0000732848280038000046309230003c003c7a2c1a2e00380000ca309530003800001e2d9c2c003800004f298e280038000044360d36003c0000d128142900380000e92ce92d003c00001f2de02c0038000069303931003c0000fb2bae2b003c0000ba263c25003800000d306e30003c003c6d316431003c0000d92d162e003c000018345634003c00009b2e2430003c00007d292929003800000e2e022f003800001133aa33003c003cea30b13000380000f32ecc2e003c0000fd2bd32a003800004831bb30003c0000fd2641270038000035311e31003800005d2c212b00380000612a9529003800009b2b3c2d003800006730ee2f003c00000c34a0325b2ef72e3eb0a8ad872fdda9cead44a8b2b0623009a8f7ae69a857ade616ca28c4a9082d3dac2d32073071a3f62d3432e7239d23eb2fc629a032fca8dd2eeaaf7c29692516acfaacab244030532518a9622ab2a6fd2e88b1962c2a2ed3adaf301cac123544a74b28bc9f1b249c250b2bbc255b283c247ba9121e04a91930bcace2244fabbba9f6a91fa6bdae90a3ffa8ef2d5b2ebf2986ad6da877ab8a2b7f27ea202c27f6a482ae1ea3f12c9ba5ef2ace2d8aa17face52e5e296f9b');
INSERT INTO public.events VALUES (18, 'en', NULL, 18, 19, 10, 1741585200, 1741598400, 2, 2, 18, '\x010001002c006000611c3e0531bd611660722a1b8f28a41fcd266923290bde3e92f36e42cef57047bc8b944799098b54041d5255cf09de58b24f965b6b1b306ad00cd671ed69c0727b864a7c78a0b57cdfeb057ff5e69085ddf9e48b954b5d9b08ba689cf974389f69ea43a64bae3db03f3151b82fde39beb0bb92c2269994c41a048dc70b48f0cbd38b86daa4d12adc4ee507df82aa13df092dd2df25e09fe113884de526b31cee373e3df5066a28fbd07759fca0ec0efe6e2c772d003800006e2c892c00380000a52bbd2900380000a52a5b290038000030328133003c003c38354235003c003cc129c12800380000232b7b2c00380000db327932003c00009c339833003c0000162e052d003800002f2ece2d00380000442e532d0038000031332733003c003c242cdb2c003c00001f37bc36003c003c3a30063000380000a92aeb2900380000b42c7e2c003800006e303031003c003cfc2b242a00380000182d0c2f00380000d228302800380000b52cbc2d00380000ae2cab2d00380000ed28132800380000812b642a003800003a29be2a00380000b8303731003c0000b532aa32003c003c892b072b00380000d229972800380000b429d62800380000272a492a003800003d300e31003c003c64334d33003c0000cb2c7e2d003c00007e2a3f2900380000382c852c003800002f2ef62e003c00007d30c530003c0000082b8e2a003800007629b829003800004e2f1530003c0000d5ac402fc2a9362180af5cb21e2556b09b28d4b08cb11f3101b067b23713c72b4026ff2c2a2e3522401a22a59dacfb27cf2fc6a8af2d76af65b35c31e9ac43a471ac442d8e936eaf66a9c4225731a1af63ad382b8a9bada8682f9ca7b423192cc413fba6069fd03054aa42adafa6d42ea728ef24f5a5faa1f029d02818b08a316bac53ab2f2f15ac2133d1a825a908a2e32c0c2ec8a52d2cd129d8ad122fb22d9bad3a20841d75a454a526a63630d7ac6f2d369b11230ba92724931b9624d09e');
INSERT INTO public.events VALUES (20, 'en', NULL, 20, 21, 12, 1741617000, 1741630200, 2, 2, 20, '\x010001002c006000276af5002cbd9a13dace6c166796d2180dbed51acef57047bc8b94477ae94649a4c7e64c041d5255cf09de589c83095e35cba465e40943692b5bc570d00cd6717b864a7c28ba8589c586088db1c4c09508ba689cf974389f62bfb29fcd3a73a711c684a84bae3db0a92ac4bae2cde7babcddcfbca8fe06bdab35e8beb0bb92c21a048dc7b1d2dbc7a9ba14c8d38b86da82aa13df092dd2df97d1c6e025e09fe1373e3df5bbda9ef9cc21d0f9a0ec0efee02f3330003c0000412d082c0038000010379836003c003c37335933003c003c172c372c003c0000022b0429003800007f2d182e003800001630582f00380000d0291129003800000e2bf32c0038000036305e30003c00002d2eec2c003c0000e72a202b00380000222a7f28003800008b2a5d2c00380000a0275427003800003a30043000380000ab2d272d003800002e29a128003800000e2eb62e003c003cd2282d2800380000b52cb82d00380000c62dd02e003c0000042d832c00380000d5296a2b00380000ec28112800380000f029d929003800005c339733003c003cb929e62b00380000fd31c732003c003c18345d34003c0000ad30e530003c0000a5304c30003c00003b2c792c003800006430c230003c003cb429d3280038000059337d33003c0000c02caa2d003c000027356235003c003c7e2a3c2900380000e1310432003c0000242d372d003c00008f29e92b00380000c32bbd2b00380000df2f0b25a7ac9532ce2f042b9cb14f2ed72873b039b0992d8f30332a262cc3af87ab6228f62e1b302d29422063aaaa2cb03066aeb09c5521deae682dbe2aacac05ac022c13b2cba8f9b0b22a5aaa9dad7aabf3ac8db21e2a8e2f979ff42f10319530fb2f55a89e295e2c7c31122b9426bcad5b238a29d2ab6e2bc92b5f2c8f2d99267aa8ec2ffa2b82a94c2d12319dab322d92965f1f4bae45a8caacd1ac492f7c1846a6bf2782ad01a2502a092bd9ac0e30a41e112558a8712beb28f7b090a6');
INSERT INTO public.events VALUES (8, 'zh', NULL, 11, 11, 3, 1741137600, 1741155000, 3, 4, 8, '\x01000100470060002d25260036c23f0396331d09accd55097748660ca0dd3415fe8d3118b578461eb0660b226f463826e15a98262f7a15282aed5b2a8cfd892a1af4082d9b3f862f88b02432901bbf385d57da3b07444e42b73e7f4b3580e04dac36c453a60947561e02a459e212235c491357616585c661df42da6a76dff06c9b8ed26df4e0966eaf511e711dcab271e124b28102349c83ae2bb184814c0d8526497e8578109f89b92bc59dd5e723a1e1255da1f87584a25c36b8a61ed6bba7c7e2dfadea2e4eaf9e28bdb0c92a35bfd3b5ecc32b2761c8169eaac9e32c61ce47edc9ce6b6f3ed2f52b4ad34c8556d79a9323d9d996bfdcbf2981e037eda4e03b99aee1be49a4e9c32d18f5a397d4f6e4305af763f640f8135700fa0ee862fcc10371fc4728602655350000ef22742355350000dc2caa2c55350000fa214b21553500003421081f5535000066293229553500008229a72a003c000015343035003c003cad2abc2a003c0000ee2a992955390000e4309a30003c0000af295b2655355535d02bb12d5535000047288926553500003f283626003c0000502c292c55350000d127f029553500007a2b652955390000222b6729553900000030a32f003c00008a26852855350000d72933285535000029229821553500008e222f2255350000772e712d553900004a24f52555350000d135a035003c0000af26eb2555350000d02b312b55350000c9291a2755350000ef243025003c000061279325553500007b289b26553500009b24b125553500006f2d2c2c553955391c300f31553900006e22c92455390000a428eb2655390000d9336334003c0000a928f82755350000c02e752e003c000070292f2955350000a6264f275539000050341d34003c00002822df2155350000cd2f6b30553900004631f430003c00002a2bb22a55390000c22e8e2d003c000012348b33003c003cb92f2a2e003c00002e2bd32a55350000e6275f2755350000da2fb230003c00001e25002555350000e926a52655390000532ab22a553900009c326332553955397b2f342d003c003c99281d2a55355535ce2b2529553500003f28e6275535000059303f3155395539d02d392b553900008924282655350000b9320f33003c0000b22e9d2c55390000cb2c592d5539553945210f24553500007022852055350000b82d642c003c00004ead5d32c6afb3b18829eb3701315830d49cf4aed2aed4ab3230102e5f2d65b2a3250f2e1e319ba4c3320428e52c39301ea8b0ae23b280abbd2df4246baa74b14831332f4b2c9832caae57a41ba5a9a85bab2ba4b7246b1874a9bbafb525b62ba328df2dcb1dcca929ab892c7fa1ccad841e2328e8a5b6ae2cab96ad922a5928902f7ba4b294a6aa002df72559207329d9aa12a7ea21fba85a293d31c72595ac7dac15a78c2413214529a22add1ea8a97e25562910ad762669aca4abb12c8c18');
INSERT INTO public.events VALUES (14, 'zh', NULL, 14, 15, 5, 1741313700, 1741328400, 2, 3, 14, '\x01000100280060001a9b9b047da9520667c94a08b724871387e7ac13f884c615fe8d311877c55d1c9efcc81ce225ce3213b4a536f922884475917a4df62aa74d213dce4ecd44534fca964052419c4156b16b8c5a201e835e5a7cb3601c9b1d67824abf6aefb94f7aac56747eae2bb184fe8cfb89e87aa28fef5806908c66da9a5866f69d7945d8addb1e48b15b1142b59cb71bc6b4fc83ce44dc66dcb5556be99d4200ede136f4f7572d0d2d003c0000fb2a0a2900380000a52b432c00380000c62cb92a003800004d277c2800380000772b682a0038000080284e28003c000014317f32003c003c9c31ac32003c000087329f32003c0000b92d3d2e00380000e226382500380000262d6e2c0038000095257c27003800002e2be32c00380000b12afb2a003c0000ab30df31003c003c872b2c29003800005e316b31003c0000cb301930003c00003529cf28003800009935e135003c003c3b24ed2500380000ea30d430003c0000d825fe240038000024289327003c000045292f2800380000bb298729003800009e2c122d003c000088292d28003800002833de32003c00006528b92700380000f537e237003c003c45316d31003c00006434ee33003c00007328e42600380000f4312e32003c0000e034cf34003c0000c924de2400380000dc2543270038000027ac45293fb302306730623418a328a4f32ef7b28e2cf2ad0d97052fc4ad1db0fbb02da6642b9d31b72b372322aa4728e92db92637a737355a2571b15c275c2c512bc121deace4302f3591281f3050b368a6c49d3325d514acac4c31f521962aa7297929142e37a523a61c2d062febaa1aab66259920c7aa2d2c76acad2b5ea6802caa280931592a48a9c5a9732ceb2dbf29562f72a831adaaa9a5287eb1361fbdb0c72d1ea472acd5a7a6284c27339c2428681de029d929f92440267c2559ac');
INSERT INTO public.events VALUES (17, 'zh', NULL, 17, 17, 7, 1741406400, 1741406400, 1, 1, 17, NULL);
INSERT INTO public.events VALUES (22, 'zh', NULL, 22, 24, 10, 1741653000, 1741665600, 2, 2, 22, '\x0100010035006000f9c2f60b7748660c7f6dcc1287e7ac13a0dd341500997117fe8d31180dbed51a147ab81db0660b223f752e26e22995288cfd892a36d8fc2e228e6e360cead83c24003c3d32591447f62aa74de65dca4eb6136f512d44f45978985d5c7bea0e5ef78be05fc8a156605a7cb36034443e69824abf6a22a74677e50dc27f7fda3d828567078d14afab933b8363a0104732ac6428e0b614e001b72b2761c890c002cbc260c4d16b6f3ed2f52b4ad377155ad604e70ddae18688df13217ee017131ce29d23dbe3ee303fe5ab8570ecbbf972f7e136f4f7d734ea34003c003c23243c2100380000b72bc22c003800382926802800380000492cc22b00380000142eb92b003c000064289c28003800003e288627003c00000b23182500380000972a982a003c000079346134003c0000ee2c9b2d003c00000c2a392900380000ee340535003c0000302cc72b0038000090256124003800001e2f772e00380000c728c72600380000b624f324003800009d34a734003c003cc332db32003c00001525472200380000a529c22800380000632a972c00380000f333f233003c00006b26c92700380000312e172e00380000b031ea31003800008529ab29003c000034269f2400380000792c732c003c0000b329572700380000752aff29003c000084268324003800004a231b240038000070314c31003c003ca32c572c0038000034310131003c0000b32d062d0038000060358c35003c003ce125f2230038000062251b2600380000ed281529003800007f249c2600380000fd25932400380000a4314831003c00006e2c1a2c003800004f32d331003c0000e7253e23003800002a2cd52c003800007b2a3828003c0000882e1f2e003800385625eb22003800004cac47355caf65b0732d2836e22ab1318b2cb3b279afe4afcd3098a1b1ac6cb250b1c92deaa85830fc319c2e63b1802e37af072c052d5533fc31e726b12857aeac2f12abfdb08f2acf2e9aaf8b2d41b0d2aa54aac6904024d2ae512eaa2df0aba7a298ac65ada02c5a9c0fa00bae66a48624f129b42a93ace611a8ae3ca123aa3ba6551b68a772207b25aca197a8fc28012c8ba7f72cbb9ebf23b82899a9ccad50282bac7ca35d9e98918e2bb2212f9c9a2145a5d7a6452789953c9d5ba9a3ac');
INSERT INTO public.events VALUES (5, 'en', NULL, 7, 7, 6, 1741069800, 1741078200, 2, 2, 5, '\x010001002c006000b133fc006930e30883eaea09c027c70dd97c6611970fda11f42b801c147ab81d0ad38023880d55243e87d6295201642d2215af3273798d423980b661824abf6a9b8ed26d4e111e70ab7d40759573d87eabe55086557a918db1c4c0950fa8189846f8be9e62bfb29f7d94e1a279b759a3453b0ba5b966c5a5f073a3a8041b3eaa89f014acebdf71b0119af5b11d1f5cb2f6b414d1cdf59bdbea1389dda0d47fe0f9b01dec974042f1e7d0e4f53c228ffee72707280038000039315531003c00001d30f130003c003ca9301031003c000060334533003c000019301d30003c0000f428552a003800004e28af29003800000d2a372b00380000bd2e1f2d003c00008b2c342c003c0000ae308132003c0000ea296f290038000089294d2a0038000011326131003c0000802eda2d003c0000d62a6c2a003c000089291e280038000095315132003c003c112ca52d00380000ae306731003c003ca92de62c003800008c2a982900380000812ef52c00380000e6281b2900380000272e3f2f003c003c2c2c3c2d00380000692b2e2a00380000c831b931003c0000002b8b2b00380000102de92b00380000af322d32003c003cae303830003c003ca728502800380000682f2d30003c0000792a412c0038000090293b2b003800004a31d72f003c000091368e36003c0000c3295b2800380000022dd12e003c0000fa37cf37003c003c772d722c00380000e22cba2d003c000035b30b2f3123ac28872c9f345529b69ce131d9b07434572421b1e12a1f2dc1ac02b17431dea9fea6e69e70b1192690a963a79f2e0baf2a2e37ac77b0472cdd2de3982721a4a75ba910ad219fac273631d1a98ba9faaf3aadac9c85a8922a5f2582a216b1002efcacb023382dca294cb0ffb0462f3726763246aa7e2f432d8e2c9c2315aaef2a3f30aca9a62ff029ae2b9faa42a30b2d712cc69dec2a23ab9faf732e412f5f2527a25e28efae232d38acf22e822962abf02dae2cfd246b294ba9');
INSERT INTO public.events VALUES (23, 'zh', NULL, 23, 25, 11, 1741659000, 1741681800, 2, 2, 23, '\x0100010031006000ac7007010b0f84017748660c85ca3f1087e7ac13fe8d311897c2b21891db291ca5459f1eb1238427228e6e36fea2923c0cead83c24003c3dede9cb4114bf9544d65c5646b6136f51bf12bd5199d02a542d44f459c8a156605a7cb36034443e697fda3d828c2ebd821a17b689c04e048d63476b9368caa0ae6428e0b6f0c709c1917224c387fc19cbcc3514cf6ed137d16b6f3ed2f52b4ad377155ad6c7fa9edc13217ee092562ee187759fe4ee303fe567ff1ee7dafa07e8e136f4f7135700fab44677fd1029ea27003800008d252825003800006a24fa220038000031319c3000380038db26562800380000c12a212b003c0000d92bf02a00380000b4317931003c0000672b152a00380038ef2a982a00380000a92c5c2c00380000ac332034003c003cef25922500380000ea2f3d2f00380000292a112a00380000fb27e32600380000c72e082e003800001131033100380000442f672e003800385e29892a003800386c252f2400380000d8263628003800009b2e7a2e0038000011320e3200380000972e552d003c0000aa2af32b003800384b2cb92d0038003840349334003c003c48243523003800004034ce33003c0000f22c3b2d003800002a372637003c003cad27c32800380000da307d3000380000ac2ba82b003800004f2c2f2c003c0000be25a32600380000f32f972f003c0000cc24da26003800008e23442500380000ba2c1e2c00380000222e6230003800003326f82400380000712c3f2d003800003c2b1c2d003800006f321b33003c0000b2259d24003800004b240e26003800000a2d352d003c0000dca9ca356eac75afda2d4a375b2d0e31d5a33cb02caffdaf762e669eeca1cfb095ae392e5da48a2c3b32c82e54b2e22d09af3f28e32c6d32483060947f2adaab7e33309d0ab2cf2da22f519cdf2892adcb2276a72fa83924e7a894304b2b41a2092cb2260cac36257ca66a2897ab73a61a1e6b9fd0224124fea461adeba10caa5ea701a8c99e90a5d32b4c19fda817a3532808ab152dfb24c22c2b2a321f84a93328b0aa9e21eda757151b2a6925a1a5bb2450218a28531e089ad3a0b9ab1da4');
INSERT INTO public.events VALUES (1, 'en', NULL, 1, 4, 3, 1740985800, 1741003500, 2, 3, 1, '\x0100010037006000c4e849069a33640ddefde01331bd61167bc8b81b8f28a41f44b1fa20a2bb493725bcbd377b6edd3738ded63e3825343feb1b473fcc5d914318f8c844a8dcd84ec0a476506ad423540a57a95de558c2623c4285630d3fd46e68e7677a9573d87e13eda882ae2bb184f15e0888872b1d8a8567078da290288f26754c91ba44a0954949fd97770cbaa2478ef9a2c3da2ea3e4ba90a66883ffa7ebdf71b01d1f5cb2756015b624f3a5b72fde39be2c6fcac7b2554ac9145adbc97a254dcff6b414d1092dd2dfe51e54e706a11eecbc8761f424eb30facef851fc3a7d89ff722cd42b00380000d628aa2800380000dc30cd30003c00008d307630003800003d2c042c003c0000812ab229003800005229532800380000192a122c00380000192dbb2e003800002b28c72700380000f82a492800380000e4321634003c003cb2339533003c0000282e0c2e003c003c8e28e22500380000ea2a0b2900380000b72a3d2a003800007c314231003c003c432bdf2c003800002a31f430003c0000332c092a0038000089295828003800008128042600380000952e3e30003c000033312332003c00004f26782500380000c32d0c2d003800007c317c32003c0000252cf72a003c00006328cc2700380000472a3c29003800000734b133003c003cf8286d270038000051345c34003c0000902a472800380000d028c0260038000009346434003c00000b2d662c00380000bd2bd829003c0000ee28b728003800005629b926003800006d304630003c003c0428bd28003800007c310a30003c003cc1359e35003c003c0a2f2230003c003cae2f622d003c003ca12ca72a003c003c282c032d003c0000e42bdd2c00380000c5327a32003c0000d331c632003c003c0e2a242800380000ae2f302f003c003c8b293f2800380000f0a01ab101271031b42ea1281db0fb2ff5b21f2cfca6eb2a0023f6a606ae78b0e631f63016afb4adb49ea4303eb152ac151c5fabce2071b1692c152baf9cf01cdcaf3f2d7131e82900ac27ad59b0d31d732647210431072d8f30342cbbaa05309eac35aa7d2d272e46a836af57ab12ac542dd9a8813179b025ad382798abd227b52aecab95994f2c9bb07c27a9a790aa05acd83369ae51a346a86030d62c71a8afa9c4a7ae2ec02910a85914c7aa4da123acdf25b231efb1fb2d02ac5c28ce20');
INSERT INTO public.events VALUES (26, 'en', NULL, 3, 3, 2, 1740994200, 1740994200, 1, 1, 1, NULL);
INSERT INTO public.events VALUES (27, 'en', NULL, 27, 27, 14, 1556870400, 1556870400, 1, 1, 27, NULL);
INSERT INTO public.events VALUES (30, 'en', NULL, 30, 30, 15, 1556960400, 1556960400, 1, 1, 30, NULL);
INSERT INTO public.events VALUES (31, 'en', NULL, 31, 31, 16, 1556971200, 1556971200, 1, 1, 31, NULL);
INSERT INTO public.events VALUES (28, 'zh', NULL, 28, 28, 13, 1556881200, 1556881200, 1, 1, 28, NULL);
INSERT INTO public.events VALUES (29, 'zh', NULL, 29, 29, 14, 1556949600, 1556949600, 1, 1, 29, NULL);
INSERT INTO public.events VALUES (32, 'zh', NULL, 32, 32, 15, 1556974800, 1556974800, 1, 1, 32, NULL);
INSERT INTO public.events VALUES (33, 'en', NULL, 33, 33, 17, 1798607329, 1798607329, 1, 1, 33, NULL);



INSERT INTO public.feed_items VALUES (1, '85df05f3b31c2336', 1798607329);



INSERT INTO public.feeds VALUES (1, 'http://127.0.0.1:41967/feed', 'http://127.0.0.1:41967/feed', 'http://127.0.0.1:41967/feed', 'Moorland Post', 'ok', true, false, 1798607329, 1, 1798607330, NULL, NULL);



INSERT INTO public.full_text VALUES (3, '''214'' ''a'' ''after'' ''all'' ''and'' ''aver'' ''befor'' ''cancel'' ''coastguard'' ''crew'' ''cross'' ''dens'' ''describ'' ''fail'' ''ferri'' ''fog'' ''from'' ''grind'' ''has'' ''hit'' ''hospit'' ''in'' ''injuri'' ''inspect'' ''it'' ''lifeboat'' ''light'' ''line'' ''list'' ''long'' ''marlin'' ''minor'' ''monday'' ''near'' ''nine'' ''nois'' ''on'' ''passeng'' ''point'' ''port'' ''rescu'' ''rock'' ''ship'' ''skerrow'' ''star'' ''struck'' ''taken'' ''the'' ''tidewel'' ''to'' ''travel'' ''were'' ''while'' ''with''');
INSERT INTO public.full_text VALUES (4, '''214'' ''aboard'' ''after'' ''aground'' ''all'' ''and'' ''apologis'' ''at'' ''aver'' ''channel'' ''climb'' ''coastguard'' ''dawn'' ''did'' ''down'' ''escap'' ''ferri'' ''fog'' ''from'' ''ground'' ''had'' ''in'' ''injur'' ''into'' ''it'' ''know'' ''ladder'' ''left'' ''lifeboat'' ''line'' ''marlin'' ''monday'' ''nine'' ''not'' ''of'' ''on'' ''oper'' ''passeng'' ''peopl'' ''point'' ''port'' ''ran'' ''reach'' ''safe'' ''said'' ''ship'' ''skerrow'' ''slight'' ''star'' ''tell'' ''that'' ''the'' ''them'' ''tidewel'' ''whi'' ''yet''');
INSERT INTO public.full_text VALUES (5, '''3'' ''7'' ''900'' ''a'' ''across'' ''all'' ''an'' ''and'' ''at'' ''buse'' ''commut'' ''demand'' ''driver'' ''end'' ''for'' ''guild'' ''halt'' ''has'' ''hour'' ''in'' ''is'' ''line'' ''morn'' ''night'' ''offer'' ''on'' ''oper'' ''out'' ''over'' ''pay'' ''peak'' ''percent'' ''queu'' ''replac'' ''rise'' ''shift'' ''six'' ''some'' ''split'' ''strike'' ''the'' ''to'' ''tram'' ''tramway'' ''transit'' ''tuesday'' ''up'' ''velmouth'' ''walk'' ''went'' ''worker''');
INSERT INTO public.full_text VALUES (7, '''3'' ''7'' ''900'' ''a'' ''and'' ''as'' ''began'' ''buse'' ''by'' ''centr'' ''driver'' ''from'' ''full'' ''guild'' ''halt'' ''in'' ''into'' ''jam'' ''night'' ''no'' ''offer'' ''on'' ''over'' ''pay'' ''percent'' ''ran'' ''reject'' ''replac'' ''road'' ''seven'' ''shift'' ''split'' ''strike'' ''the'' ''their'' ''tram'' ''tramway'' ''transit'' ''tuesday'' ''union'' ''velmouth'' ''want'' ''were'' ''worker''');
INSERT INTO public.full_text VALUES (12, '''a'' ''and'' ''archaeolog'' ''bath'' ''been'' ''belong'' ''builder'' ''centuri'' ''date'' ''dolphin'' ''drain'' ''floor'' ''from'' ''god'' ''has'' ''have'' ''hous'' ''in'' ''lay'' ''long'' ''market'' ''metr'' ''mosaic'' ''museum'' ''on'' ''probabl'' ''roman'' ''said'' ''sea'' ''show'' ''squar'' ''suspend'' ''that'' ''the'' ''thesseri'' ''third'' ''thursday'' ''to'' ''twelv'' ''uncov'' ''under'' ''work''');
INSERT INTO public.full_text VALUES (13, '''a'' ''and'' ''archaeolog'' ''bath'' ''been'' ''beneath'' ''call'' ''centuri'' ''counti'' ''dig'' ''dolphin'' ''drainag'' ''dure'' ''finest'' ''floor'' ''for'' ''found'' ''god'' ''has'' ''hous'' ''in'' ''market'' ''metr'' ''more'' ''mosaic'' ''museum'' ''of'' ''roman'' ''sea'' ''six'' ''squar'' ''the'' ''thesseri'' ''third'' ''twelv'' ''week'' ''will'' ''work''');
INSERT INTO public.full_text VALUES (18, '''40'' ''60'' ''a'' ''about'' ''and'' ''ashgrov'' ''at'' ''blaze'' ''caus'' ''cobbl'' ''depot'' ''destroy'' ''dunmarrow'' ''earli'' ''evacu'' ''fire'' ''firefight'' ''fought'' ''furnitur'' ''home'' ''hurt'' ''in'' ''interior'' ''investig'' ''keep'' ''lane'' ''monday'' ''nobodi'' ''on'' ''resid'' ''said'' ''servic'' ''shut'' ''the'' ''their'' ''to'' ''told'' ''under'' ''warehous'' ''was'' ''were'' ''window''');
INSERT INTO public.full_text VALUES (19, '''60'' ''all'' ''as'' ''ashgrov'' ''befor'' ''blaze'' ''burn'' ''cobbl'' ''dawn'' ''depot'' ''dunmarrow'' ''evacu'' ''famili'' ''fell'' ''firefight'' ''flame'' ''flee'' ''forti'' ''from'' ''furnitur'' ''home'' ''in'' ''interior'' ''it'' ''kept'' ''lane'' ''monday'' ''on'' ''overnight'' ''roof'' ''safe'' ''said'' ''spread'' ''staff'' ''the'' ''through'' ''tore'' ''warehous'' ''were'' ''when''');
INSERT INTO public.full_text VALUES (20, '''85'' ''a'' ''about'' ''afternoon'' ''and'' ''at'' ''blaze'' ''brandt'' ''caus'' ''depot'' ''destroy'' ''evacu'' ''fire'' ''firefight'' ''fought'' ''hurt'' ''in'' ''indoor'' ''investig'' ''kelsworth'' ''monday'' ''on'' ''quarri'' ''resid'' ''road'' ''rubber'' ''said'' ''school'' ''servic'' ''stay'' ''the'' ''to'' ''told'' ''two'' ''tyre'' ''under'' ''warehous'' ''was'' ''were'' ''worker''');
INSERT INTO public.full_text VALUES (21, '''85'' ''a'' ''as'' ''at'' ''black'' ''blaze'' ''brandt'' ''burn'' ''caught'' ''cover'' ''fire'' ''firefight'' ''home'' ''hurt'' ''in'' ''kelsworth'' ''monday'' ''nearbi'' ''of'' ''on'' ''over'' ''overnight'' ''pupil'' ''quarri'' ''road'' ''rubber'' ''school'' ''send'' ''sent'' ''site'' ''smoke'' ''some'' ''stay'' ''suffer'' ''the'' ''thousand'' ''town'' ''two'' ''tyre'' ''warehous'' ''were'' ''when'' ''will'' ''worker''');
INSERT INTO public.full_text VALUES (8, '''1'' ''10'' ''3'' ''42'' ''47'' ''5'' ''6'' ''600'' ''8'' ''中位'' ''中断'' ''二级'' ''于石'' ''亡'' ''人受'' ''人员'' ''人死'' ''伤'' ''位于'' ''体滑'' ''倒塌'' ''公路'' ''分'' ''分房'' ''动二'' ''区'' ''千米'' ''县发'' ''发生'' ''受伤'' ''名消'' ''启动'' ''员正'' ''响应'' ''因山'' ''地已'' ''地震'' ''坡中'' ''坪镇'' ''塌'' ''屋倒'' ''山体'' ''岚县'' ''已启'' ''应'' ''应急'' ''度'' ''当地'' ''往石'' ''急响'' ''成'' ''房屋'' ''援人'' ''救援'' ''断'' ''日'' ''时'' ''月'' ''正赶'' ''死亡'' ''消防'' ''深度'' ''源深'' ''滑坡'' ''生'' ''的公'' ''石鼓'' ''米'' ''级地'' ''级应'' ''赴震'' ''赶赴'' ''路因'' ''通往'' ''造成'' ''部分'' ''镇'' ''镇的'' ''防救'' ''震'' ''震中'' ''震区'' ''震源'' ''震造'' ''青岚'' ''鼓坪''');
INSERT INTO public.full_text VALUES (9, '''1'' ''10'' ''3'' ''42'' ''47'' ''5'' ''6'' ''600'' ''8'' ''中位'' ''中断'' ''二级'' ''于石'' ''亡'' ''人受'' ''人员'' ''人死'' ''伤'' ''位于'' ''体滑'' ''倒塌'' ''公路'' ''分'' ''分房'' ''动二'' ''区'' ''千米'' ''县发'' ''发生'' ''受伤'' ''名消'' ''启动'' ''员正'' ''响应'' ''因山'' ''地已'' ''地震'' ''坡中'' ''坪镇'' ''塌'' ''屋倒'' ''山体'' ''岚县'' ''已启'' ''应'' ''应急'' ''度'' ''当地'' ''往石'' ''急响'' ''成'' ''房屋'' ''援人'' ''救援'' ''断'' ''日'' ''时'' ''月'' ''正赶'' ''死亡'' ''消防'' ''深度'' ''源深'' ''滑坡'' ''生'' ''的公'' ''石鼓'' ''米'' ''级地'' ''级应'' ''赴震'' ''赶赴'' ''路因'' ''通往'' ''造成'' ''部分'' ''镇'' ''镇的'' ''防救'' ''震'' ''震中'' ''震区'' ''震源'' ''震造'' ''青岚'' ''鼓坪''');
INSERT INTO public.full_text VALUES (30, '''873'' ''a'' ''airport'' ''and'' ''as'' ''ash'' ''cancel'' ''close'' ''erupt'' ''evacu'' ''flight'' ''iceland'' ''in'' ''lava'' ''near'' ''on'' ''resid'' ''sunday'' ''the'' ''their'' ''villag'' ''volcan'' ''volcano'' ''were''');
INSERT INTO public.full_text VALUES (31, '''a'' ''beat'' ''chess'' ''dentist'' ''final'' ''game'' ''in'' ''nation'' ''norway'' ''on'' ''retir'' ''schoolgirl'' ''sunday'' ''the'' ''titl'' ''win'' ''won''');
INSERT INTO public.full_text VALUES (28, '''312'' ''一艘'' ''中失'' ''乘客'' ''了乘'' ''停职'' ''出了'' ''力'' ''动力'' ''升机'' ''卫队'' ''去动'' ''名乘'' ''后搁'' ''在挪'' ''在调'' ''在风'' ''基已'' ''基说'' ''夫斯'' ''失去'' ''威搁'' ''威海'' ''客'' ''客的'' ''尔科'' ''岸警'' ''岸遭'' ''已被'' ''挪威'' ''搁浅'' ''救出'' ''斯基'' ''暴中'' ''暴后'' ''有'' ''机救'' ''查'' ''正在'' ''浅'' ''海岸'' ''渡轮'' ''的渡'' ''直升'' ''科夫'' ''职'' ''船长'' ''艘载'' ''被停'' ''警卫'' ''说'' ''调查'' ''轮在'' ''载有'' ''达尔'' ''遇风'' ''遭遇'' ''长达'' ''队正'' ''风暴''');
INSERT INTO public.full_text VALUES (10, '''1'' ''3'' ''47'' ''6'' ''600'' ''上午'' ''中石'' ''二级'' ''亡'' ''人受'' ''人员'' ''人死'' ''今天'' ''从青'' ''伤'' ''倒塌'' ''入震'' ''公路'' ''力量'' ''动'' ''区'' ''午发'' ''县应'' ''发生'' ''受伤'' ''名消'' ''启动'' ''员携'' ''响应'' ''地震'' ''坡阻'' ''坪镇'' ''塌较'' ''多'' ''天上'' ''局获'' ''屋倒'' ''岚'' ''岚县'' ''已经'' ''已致'' ''带搜'' ''应已'' ''应急'' ''徒步'' ''急响'' ''急管'' ''悉'' ''房屋'' ''援人'' ''援力'' ''搜救'' ''携带'' ''救援'' ''救犬'' ''断'' ''步进'' ''死'' ''死亡'' ''消防'' ''滑坡'' ''犬徒'' ''理局'' ''生的'' ''的'' ''石鼓'' ''管理'' ''级地'' ''级应'' ''经启'' ''者从'' ''致'' ''获悉'' ''被滑'' ''记者'' ''赴石'' ''赶赴'' ''路被'' ''较多'' ''进入'' ''进镇'' ''量赶'' ''镇'' ''镇公'' ''镇房'' ''防救'' ''阻断'' ''震中'' ''震区'' ''震已'' ''青岚'' ''鼓坪''');
INSERT INTO public.full_text VALUES (11, '''1'' ''10'' ''3'' ''47'' ''5'' ''6'' ''上午'' ''中午'' ''中断'' ''中石'' ''亡'' ''人员'' ''人死'' ''伤者'' ''体滑'' ''倒塌'' ''公路'' ''击青'' ''到'' ''医'' ''千米'' ''午'' ''午发'' ''县'' ''发生'' ''名伤'' ''员正'' ''在抢'' ''在操'' ''在震'' ''地震'' ''场避'' ''坡掩'' ''坪镇'' ''埋的'' ''塌'' ''处房'' ''多处'' ''居民'' ''屋倒'' ''山体'' ''岚县'' ''岚地'' ''已送'' ''度'' ''成'' ''截至'' ''房屋'' ''抢通'' ''掩埋'' ''援人'' ''操场'' ''救援'' ''断'' ''日上'' ''正在'' ''死亡'' ''民在'' ''消防'' ''深度'' ''源深'' ''滑坡'' ''生'' ''的公'' ''直击'' ''看到'' ''石鼓'' ''米'' ''级地'' ''者在'' ''者已'' ''至中'' ''被山'' ''记者'' ''路'' ''路中'' ''送医'' ''通被'' ''造成'' ''避险'' ''镇多'' ''镇看'' ''防救'' ''险'' ''震'' ''震中'' ''震源'' ''震造'' ''青岚'' ''鼓坪''');
INSERT INTO public.full_text VALUES (14, '''12'' ''5'' ''7'' ''万辆'' ''下车'' ''不良'' ''不要'' ''为车'' ''主免'' ''事故'' ''充电'' ''免费'' ''前不'' ''前该'' ''动车'' ''包'' ''包密'' ''原因'' ''发生'' ''召回'' ''可能'' ''后可'' ''回'' ''因是'' ''在地'' ''在起'' ''地下'' ''型已'' ''存在'' ''宣布'' ''密封'' ''封不'' ''将为'' ''已发'' ''布召'' ''并建'' ''库充'' ''建议'' ''患'' ''换前'' ''换电'' ''故'' ''日宣'' ''星驰'' ''是电'' ''更换'' ''此前'' ''水后'' ''池包'' ''池存'' ''汽车'' ''火'' ''火隐'' ''燃事'' ''生'' ''电'' ''电动'' ''电池'' ''短路'' ''能短'' ''自燃'' ''良'' ''要在'' ''议更'' ''该车'' ''费更'' ''起火'' ''起自'' ''路起'' ''车'' ''车主'' ''车召'' ''车型'' ''车将'' ''车库'' ''辆星'' ''辆电'' ''进水'' ''隐患'' ''驰电'' ''骥汽'' ''鸿骥''');
INSERT INTO public.full_text VALUES (15, '''12'' ''5'' ''7'' ''万辆'' ''下跌'' ''之后'' ''今天'' ''今年'' ''以来'' ''价下'' ''免费'' ''公布'' ''共'' ''动车'' ''包'' ''包密'' ''发生'' ''召回'' ''可能'' ''后'' ''回星'' ''因电'' ''天宣'' ''宣布'' ''密封'' ''导致'' ''封缺'' ''已发'' ''布召'' ''布后'' ''年以'' ''并免'' ''息公'' ''换电'' ''星驰'' ''更换'' ''来'' ''池包'' ''汽车'' ''消息'' ''火'' ''燃'' ''燃之'' ''生'' ''电动'' ''电池'' ''短路'' ''缺陷'' ''股价'' ''能导'' ''自燃'' ''致短'' ''费更'' ''起火'' ''起自'' ''跌'' ''路起'' ''车'' ''车今'' ''车共'' ''车宣'' ''车股'' ''辆'' ''陷可'' ''驰已'' ''驰电'' ''骥汽'' ''鸿骥''');
INSERT INTO public.full_text VALUES (16, '''12'' ''5'' ''7'' ''万辆'' ''下跌'' ''之後'' ''今天'' ''今年'' ''以来'' ''价下'' ''免费'' ''公布'' ''共'' ''动车'' ''包'' ''包密'' ''发生'' ''召回'' ''可能'' ''回星'' ''因电'' ''天宣'' ''宣布'' ''密封'' ''导致'' ''封缺'' ''已发'' ''布召'' ''布後'' ''年以'' ''并免'' ''後'' ''息公'' ''换电'' ''星驰'' ''更换'' ''来'' ''池包'' ''汽车'' ''消息'' ''火'' ''燃'' ''燃之'' ''生'' ''电动'' ''电池'' ''短路'' ''缺陷'' ''股价'' ''能导'' ''自燃'' ''致短'' ''费更'' ''起火'' ''起自'' ''跌'' ''路起'' ''车'' ''车今'' ''车共'' ''车宣'' ''车股'' ''辆'' ''陷可'' ''驰已'' ''驰电'' ''骥汽'' ''鸿骥''');
INSERT INTO public.full_text VALUES (17, '''326'' ''350'' ''5'' ''7'' ''8'' ''85'' ''上午'' ''东岭'' ''东高'' ''从'' ''入试'' ''全程'' ''全长'' ''公里'' ''出澜'' ''分钟'' ''列车'' ''到'' ''午'' ''南站'' ''后'' ''始试'' ''将从'' ''小时'' ''岭的'' ''座车'' ''开始'' ''开通'' ''旅行'' ''日上'' ''时缩'' ''时速'' ''时间'' ''段'' ''江南'' ''江至'' ''沿线'' ''澜东'' ''澜江'' ''的旅'' ''短到'' ''程缩'' ''站'' ''线设'' ''缩短'' ''缩至'' ''至'' ''至东'' ''行'' ''行时'' ''行阶'' ''计时'' ''设'' ''设计'' ''试运'' ''试验'' ''趟试'' ''车站'' ''车驶'' ''运行'' ''进入'' ''通后'' ''速'' ''里'' ''钟'' ''铁全'' ''铁开'' ''铁进'' ''长'' ''间将'' ''阶段'' ''首趟'' ''驶出'' ''验列'' ''高铁''');
INSERT INTO public.full_text VALUES (22, '''11'' ''2'' ''6'' ''7'' ''9'' ''一步'' ''一辆'' ''临溪'' ''事故'' ''亡'' ''交警'' ''人受'' ''人死'' ''伤'' ''刹车'' ''前白'' ''原因'' ''及'' ''发'' ''发生'' ''受伤'' ''因正'' ''在进'' ''复通'' ''多车'' ''失灵'' ''尾事'' ''岭隧'' ''已恢'' ''市交'' ''引发'' ''恢复'' ''成'' ''故'' ''故原'' ''故由'' ''日'' ''时许'' ''查'' ''正在'' ''步调'' ''死'' ''死亡'' ''涉及'' ''溪市'' ''灵引'' ''煤货'' ''生多'' ''由一'' ''白鹤'' ''目前'' ''示'' ''致'' ''行'' ''表示'' ''警部'' ''许'' ''调查'' ''货车'' ''车'' ''车刹'' ''车失'' ''车追'' ''辆车'' ''辆运'' ''运煤'' ''进一'' ''追尾'' ''通行'' ''造成'' ''道发'' ''道已'' ''部门'' ''门表'' ''隧道'' ''鹤岭''');
INSERT INTO public.full_text VALUES (23, '''11'' ''15'' ''21'' ''8'' ''一步'' ''事故'' ''交警'' ''人受'' ''仍然'' ''伤'' ''前望'' ''原因'' ''及'' ''发'' ''发团'' ''发生'' ''受伤'' ''嘉浦'' ''因正'' ''团雾'' ''在进'' ''多车'' ''大桥'' ''封闭'' ''尾事'' ''市交'' ''引发'' ''成'' ''故'' ''故原'' ''故由'' ''日'' ''时许'' ''望海'' ''查'' ''桥仍'' ''桥发'' ''桥面'' ''正在'' ''步调'' ''浦市'' ''海湾'' ''涉及'' ''湾大'' ''然封'' ''生多'' ''由桥'' ''目前'' ''示'' ''突发'' ''致'' ''表示'' ''警部'' ''许'' ''调查'' ''车'' ''车追'' ''辆车'' ''进一'' ''追尾'' ''造成'' ''部门'' ''门表'' ''闭'' ''雾引'' ''面突''');
INSERT INTO public.full_text VALUES (24, '''2'' ''7'' ''9'' ''一辆'' ''两小'' ''临溪'' ''亡'' ''人死'' ''人民'' ''今天'' ''伤者'' ''内刹'' ''制'' ''刹车'' ''医院'' ''司机'' ''名伤'' ''后恢'' ''在临'' ''复通'' ''天清'' ''失灵'' ''导致'' ''封闭'' ''小时'' ''尾相'' ''岭隧'' ''已被'' ''市人'' ''市白'' ''往临'' ''恢复'' ''控制'' ''撞'' ''方控'' ''时后'' ''晨'' ''机已'' ''死亡'' ''民医'' ''清晨'' ''溪市'' ''溪白'' ''灵'' ''煤货'' ''白鹤'' ''相撞'' ''者被'' ''致'' ''行'' ''被警'' ''被送'' ''警方'' ''货车'' ''车刹'' ''车司'' ''车在'' ''车失'' ''车相'' ''车追'' ''辆运'' ''运煤'' ''追尾'' ''送往'' ''通行'' ''道'' ''道内'' ''道封'' ''闭两'' ''院'' ''隧道'' ''鹤岭''');
INSERT INTO public.full_text VALUES (25, '''15'' ''21'' ''30'' ''下午'' ''不足'' ''于下'' ''交警'' ''人受'' ''今天'' ''介绍'' ''伤'' ''午解'' ''危险'' ''发生'' ''受伤'' ''受团'' ''命危'' ''响'' ''嘉浦'' ''团雾'' ''均无'' ''大桥'' ''天早'' ''封闭'' ''峰发'' ''已于'' ''市望'' ''度不'' ''当时'' ''影响'' ''撞'' ''无生'' ''早高'' ''时桥'' ''望海'' ''桥'' ''桥今'' ''桥已'' ''桥面'' ''浦交'' ''浦市'' ''浦望'' ''海湾'' ''湾大'' ''环相'' ''生'' ''生命'' ''相撞'' ''突袭'' ''米'' ''绍'' ''能见'' ''袭嘉'' ''见度'' ''解除'' ''警介'' ''足'' ''车连'' ''连环'' ''闭'' ''除封'' ''险'' ''雾影'' ''雾突'' ''面能'' ''高峰''');
INSERT INTO public.full_text VALUES (1, '''214'' ''aboard'' ''aground'' ''ferri'' ''marlin'' ''off'' ''point'' ''run'' ''skerrow'' ''star'' ''with''');
INSERT INTO public.full_text VALUES (2, '''214'' ''aboard'' ''aground'' ''ferri'' ''marlin'' ''off'' ''point'' ''run'' ''skerrow'' ''star'' ''with''');
INSERT INTO public.full_text VALUES (27, '''312'' ''54'' ''a'' ''aground'' ''and'' ''brightkeel'' ''captain'' ''carri'' ''coast'' ''darkovski'' ''ferri'' ''group'' ''guard'' ''he'' ''helicopt'' ''in'' ''investig'' ''is'' ''it'' ''lost'' ''norway'' ''of'' ''off'' ''oleg'' ''oper'' ''passeng'' ''power'' ''ran'' ''rescu'' ''run'' ''said'' ''storm'' ''suspend'' ''the'' ''with''');
INSERT INTO public.full_text VALUES (29, '''873'' ''一座'' ''关闭'' ''冰岛'' ''发'' ''取消'' ''名居'' ''周日'' ''喷发'' ''场关'' ''导致'' ''居民'' ''山周'' ''山喷'' ''山灰'' ''岛一'' ''岛火'' ''岩浆'' ''已经'' ''庄'' ''座火'' ''散'' ''日喷'' ''机场'' ''村庄'' ''民已'' ''浆逼'' ''消'' ''火山'' ''灰导'' ''班取'' ''疏散'' ''经疏'' ''致机'' ''航班'' ''近村'' ''逼近'' ''闭''');
INSERT INTO public.full_text VALUES (32, '''上涨'' ''下降'' ''两成'' ''了茶'' ''云南'' ''产量'' ''今年'' ''价格'' ''农说'' ''南春'' ''发芽'' ''响了'' ''干旱'' ''年云'' ''影响'' ''成'' ''收购'' ''旱影'' ''春茶'' ''树发'' ''格上'' ''涨'' ''涨两'' ''芽'' ''茶产'' ''茶价'' ''茶农'' ''茶树'' ''说'' ''购价'' ''量下'' ''降''');
INSERT INTO public.full_text VALUES (33, '''a'' ''beekeep'' ''crop'' ''harvest'' ''heather'' ''honey'' ''of'' ''record'' ''tarnwick''');



INSERT INTO public.lanes VALUES ('zh', 16, 0);
INSERT INTO public.lanes VALUES ('en', 18, 0);



INSERT INTO public.mentions VALUES (3, 4902809309379929192, 0, 4);
INSERT INTO public.mentions VALUES (3, 1580627033974244319, 7, 1);
INSERT INTO public.mentions VALUES (3, 8803723366953837133, 7, 1);
INSERT INTO public.mentions VALUES (3, 5852339013849003319, 0, 1);
INSERT INTO public.mentions VALUES (4, 1580627033974244319, 0, 4);
INSERT INTO public.mentions VALUES (4, 4902809309379929192, 0, 1);
INSERT INTO public.mentions VALUES (4, 8803723366953837133, 0, 1);
INSERT INTO public.mentions VALUES (4, 5852339013849003319, 0, 1);
INSERT INTO public.mentions VALUES (5, 5457639804574701462, 0, 4);
INSERT INTO public.mentions VALUES (5, 695945771528937087, 0, 1);
INSERT INTO public.mentions VALUES (5, 3696189679629723837, 0, 1);
INSERT INTO public.mentions VALUES (7, 5457639804574701462, 7, 4);
INSERT INTO public.mentions VALUES (7, 695945771528937087, 0, 1);
INSERT INTO public.mentions VALUES (7, 3696189679629723837, 0, 1);
INSERT INTO public.mentions VALUES (8, 6284332601003622959, 3, 4);
INSERT INTO public.mentions VALUES (8, 8461861630694441589, 3, 2);
INSERT INTO public.mentions VALUES (9, 6284332601003622959, 3, 4);
INSERT INTO public.mentions VALUES (9, 8461861630694441589, 3, 2);
INSERT INTO public.mentions VALUES (10, 8461861630694441589, 3, 4);
INSERT INTO public.mentions VALUES (10, 6798199496752363766, 0, 3);
INSERT INTO public.mentions VALUES (10, 6284332601003622959, 3, 1);
INSERT INTO public.mentions VALUES (10, 406656277079481233, 0, 1);
INSERT INTO public.mentions VALUES (11, 8461861630694441589, 3, 4);
INSERT INTO public.mentions VALUES (11, 6798199496752363766, 0, 3);
INSERT INTO public.mentions VALUES (11, 6284332601003622959, 3, 1);
INSERT INTO public.mentions VALUES (12, 4912111946701122976, 0, 4);
INSERT INTO public.mentions VALUES (12, 6034103985068042675, 0, 4);
INSERT INTO public.mentions VALUES (12, 8038871532261247894, 0, 1);
INSERT INTO public.mentions VALUES (13, 6034103985068042675, 0, 4);
INSERT INTO public.mentions VALUES (13, 4912111946701122976, 0, 1);
INSERT INTO public.mentions VALUES (13, 8038871532261247894, 0, 1);
INSERT INTO public.mentions VALUES (14, 1756793288372796121, 6, 5);
INSERT INTO public.mentions VALUES (15, 1756793288372796121, 6, 5);
INSERT INTO public.mentions VALUES (16, 1756793288372796121, 6, 5);
INSERT INTO public.mentions VALUES (17, 7039068528923668571, 0, 5);
INSERT INTO public.mentions VALUES (17, 202024317451715211, 0, 1);
INSERT INTO public.mentions VALUES (17, 3801154156496956809, 0, 1);
INSERT INTO public.mentions VALUES (18, 3711568779807629525, 7, 5);
INSERT INTO public.mentions VALUES (18, 4113726444588467605, 0, 1);
INSERT INTO public.mentions VALUES (18, 9139814812134313785, 0, 1);
INSERT INTO public.mentions VALUES (19, 4113726444588467605, 6, 5);
INSERT INTO public.mentions VALUES (19, 3711568779807629525, 0, 4);
INSERT INTO public.mentions VALUES (19, 9139814812134313785, 0, 1);
INSERT INTO public.mentions VALUES (20, 1246037563361789228, 7, 5);
INSERT INTO public.mentions VALUES (20, 2095704779179217522, 0, 1);
INSERT INTO public.mentions VALUES (20, 2479401789262483604, 3, 1);
INSERT INTO public.mentions VALUES (21, 2095704779179217522, 0, 5);
INSERT INTO public.mentions VALUES (21, 1246037563361789228, 7, 4);
INSERT INTO public.mentions VALUES (21, 2479401789262483604, 3, 1);
INSERT INTO public.mentions VALUES (22, 3263564850121925629, 0, 1);
INSERT INTO public.mentions VALUES (23, 4472956771748103083, 0, 5);
INSERT INTO public.mentions VALUES (23, 3165638428282099874, 3, 1);
INSERT INTO public.mentions VALUES (24, 3263564850121925629, 0, 5);
INSERT INTO public.mentions VALUES (25, 4472956771748103083, 0, 4);
INSERT INTO public.mentions VALUES (25, 7118137155453346281, 0, 3);
INSERT INTO public.mentions VALUES (25, 3165638428282099874, 3, 1);
INSERT INTO public.mentions VALUES (25, 6750234598380217760, 0, 1);
INSERT INTO public.mentions VALUES (1, 4902809309379929192, 0, 3);
INSERT INTO public.mentions VALUES (1, 1580627033974244319, 0, 3);
INSERT INTO public.mentions VALUES (2, 4902809309379929192, 0, 3);
INSERT INTO public.mentions VALUES (2, 1580627033974244319, 0, 3);
INSERT INTO public.mentions VALUES (27, 7099325148099693577, 3, 4);
INSERT INTO public.mentions VALUES (27, 2213380627616638929, 5, 2);
INSERT INTO public.mentions VALUES (27, 7270921022197808118, 2, 1);
INSERT INTO public.mentions VALUES (28, 5793121418780117752, 3, 4);
INSERT INTO public.mentions VALUES (28, 5550700836405217023, 0, 2);
INSERT INTO public.mentions VALUES (29, 8047172801367711686, 3, 4);
INSERT INTO public.mentions VALUES (30, 7808712056349498696, 3, 4);
INSERT INTO public.mentions VALUES (31, 7099325148099693577, 3, 4);
INSERT INTO public.mentions VALUES (32, 8843390164511749609, 3, 4);
INSERT INTO public.mentions VALUES (33, 4563639014824224835, 0, 3);






INSERT INTO public.newsloom_version VALUES ('0005');



INSERT INTO public.outbox VALUES (763609181127517839, 56, 1798607330, 1);



INSERT INTO public.pair_scores VALUES (4, 'c05be3c39a63', 3, '\x0101000000000000003a503f3fcfd7d6405c2909410000c07f0000c07f030000000000000060f0103f50917d40d10208410000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (7, 'c05be3c39a63', 6, '\x01');
INSERT INTO public.pair_scores VALUES (13, 'c05be3c39a63', 8, '\x010c00000000000000f6cd343f47d747405c80a4400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (19, 'c05be3c39a63', 10, '\x0112000000000000008896273fc1a09240703dce400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (21, 'c05be3c39a63', 12, '\x0114000000000000002d6f2b3f311f914039fcd8400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (9, 'c05be3c39a63', 1, '\x01');
INSERT INTO public.pair_scores VALUES (11, 'c05be3c39a63', 3, '\x010800000000000000fd7a333f08653340a15cd3400000c07f0000c07f0a00000000000000a6a52a3f2fa04440b1deeb400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (15, 'c05be3c39a63', 5, '\x010e00000000000000e3c3513f3b8e78409a39ad400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (16, 'c05be3c39a63', 6, '\x01');
INSERT INTO public.pair_scores VALUES (17, 'c05be3c39a63', 7, '\x01');
INSERT INTO public.pair_scores VALUES (24, 'c05be3c39a63', 10, '\x011600000000000000ef692e3fec45cf3fc4dd93400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (25, 'c05be3c39a63', 11, '\x011700000000000000f410f53e99d3763f15988e400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (3, 'c05be3c39a63', 12, '\x010100000000000000094e2a3f958ba2400a3d14410000c07f0000c07f040000000000000060f0103f50917d40d10208410000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (5, 'c05be3c39a63', 12, '\x010600000000000000308e543f6facd34001eaf9400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (12, 'c05be3c39a63', 12, '\x010d00000000000000f6cd343f47d747405c80a4400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (18, 'c05be3c39a63', 12, '\x0113000000000000008896273fc1a09240703dce400000c07f0000c07f14000000000000006e39c03e6248adc071dfacc00000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (20, 'c05be3c39a63', 12, '\x0112000000000000006e39c03e6248adc071dfacc00000c07f0000c07f1300000000000000f3db173e2fa63cc01cce34c00000c07f0000c07f15000000000000002d6f2b3f311f914039fcd8400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (8, 'c05be3c39a63', 11, '\x010a00000000000000063d2a3fb7573640dbeea0400000c07f0000c07f0b00000000000000fd7a333f08653340a15cd3400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (10, 'c05be3c39a63', 11, '\x010800000000000000063d2a3fb7573640dbeea0400000c07f0000c07f0b00000000000000a6a52a3f2fa04440b1deeb400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (14, 'c05be3c39a63', 11, '\x010f00000000000000e3c3513f3b8e78409a39ad400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (22, 'c05be3c39a63', 11, '\x010a0000000000000089466b3dfee3c2c0ba9299c00000c07f0000c07f1700000000000000bf92b83ee9e949c0501149c00000c07f0000c07f1800000000000000ef692e3fec45cf3fc4dd93400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (23, 'c05be3c39a63', 11, '\x011600000000000000bf92b83ee9e949c0501149c00000c07f0000c07f1900000000000000f410f53e99d3763f15988e400000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (27, 'c05be3c39a63', 14, '\x01');
INSERT INTO public.pair_scores VALUES (30, 'c05be3c39a63', 15, '\x01');
INSERT INTO public.pair_scores VALUES (31, 'c05be3c39a63', 16, '\x011b000000000000004896fb3dc1ed38c01efbcbbf0000c07f0000c07f');
INSERT INTO public.pair_scores VALUES (28, 'c05be3c39a63', 13, '\x01');
INSERT INTO public.pair_scores VALUES (29, 'c05be3c39a63', 14, '\x01');
INSERT INTO public.pair_scores VALUES (32, 'c05be3c39a63', 15, '\x01');
INSERT INTO public.pair_scores VALUES (33, 'c05be3c39a63', 17, '\x01');



INSERT INTO public.pins VALUES (2, 3, 'named', 1, 1, NULL, NULL);
INSERT INTO public.pins VALUES (2, 1, 'left', NULL, NULL, NULL, NULL);
INSERT INTO public.pins VALUES (2, 2, 'left', NULL, NULL, NULL, NULL);
INSERT INTO public.pins VALUES (2, 4, 'left', NULL, NULL, NULL, NULL);



INSERT INTO public.receivers VALUES (763609181127517838, 763609181127517838, 'http://127.0.0.1:41967/working', false, 0, 0, NULL, 1798607330);
INSERT INTO public.receivers VALUES (763609181127517839, 763609181127517838, 'http://127.0.0.1:41967/failing', false, 1, 1798607335, 'the server answered 500', NULL);



INSERT INTO public.refusals VALUES ('b4d72f585e1cc432b09db48e052d983c', 1798607326, 'record 25', 'it has neither a title nor a text', '\x7b226964223a20226e6f2074657874227d');



INSERT INTO public.runs VALUES (1, 'done', 1798607327, 1798607327, NULL, NULL, 'c05be3c39a63', 25, 0, 0, 0, 0, 0, 0, 0, 0);






INSERT INTO public.spellings VALUES (202024317451715211, 202024317451715211, '澜江', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (406656277079481233, 406656277079481233, '今天上午', 1, 0, 0, 0, NULL, NULL, NULL, NULL, 3388180996645042549);
INSERT INTO public.spellings VALUES (1246037563361789228, 1246037563361789228, 'Kelsworth', 2, 0, 0, 8, NULL, NULL, NULL, NULL, 2373778704631392201);
INSERT INTO public.spellings VALUES (1756793288372796121, 1756793288372796121, '鸿骥', 3, 0, 12, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (2095704779179217522, 2095704779179217522, 'Brandt Rubber', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (2479401789262483604, 2479401789262483604, 'Quarry Road', 2, 0, 0, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (3263564850121925629, 3263564850121925629, '临溪', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (3711568779807629525, 3711568779807629525, 'Dunmarrow', 2, 0, 0, 4, NULL, NULL, NULL, NULL, 7885450536921269871);
INSERT INTO public.spellings VALUES (3801154156496956809, 3801154156496956809, '东岭', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (4113726444588467605, 4113726444588467605, 'Ashgrove Interiors', 2, 0, 4, 0, NULL, NULL, NULL, NULL, 1550428576293337748);
INSERT INTO public.spellings VALUES (4912111946701122976, 4912111946701122976, 'Roman', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (6034103985068042675, 6034103985068042675, 'Thessery', 2, 0, 0, 0, NULL, NULL, NULL, NULL, 6172076542454389217);
INSERT INTO public.spellings VALUES (6284332601003622959, 6284332601003622959, '岚县', 4, 0, 0, 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (6798199496752363766, 6798199496752363766, '青岚', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (7039068528923668571, 7039068528923668571, '澜东', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8038871532261247894, 8038871532261247894, 'Thessery Museum', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8452949866062690725, 8452949866062690725, '', 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8461861630694441589, 8452949866062690725, '石鼓', 4, 0, 0, 4, 8452949866062690725, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (9139814812134313785, 9139814812134313785, 'Cobble Lane', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (3165638428282099874, 3165638428282099874, '嘉浦市', 2, 0, 0, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (4472956771748103083, 4472956771748103083, '海湾大桥', 2, 0, 0, 0, NULL, NULL, NULL, NULL, 3333045493501820406);
INSERT INTO public.spellings VALUES (6750234598380217760, 6750234598380217760, '嘉浦', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (7118137155453346281, 7118137155453346281, '嘉浦望', 1, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (695945771528937087, 695945771528937087, 'Transit Workers', 2, 0, 0, 0, NULL, NULL, NULL, NULL, 4840296610730267142);
INSERT INTO public.spellings VALUES (3696189679629723837, 3696189679629723837, 'Velmouth Tramways', 2, 0, 0, 0, NULL, NULL, NULL, NULL, 6995375935742863021);
INSERT INTO public.spellings VALUES (5457639804574701462, 5457639804574701462, 'Velmouth', 2, 0, 0, 4, NULL, NULL, NULL, NULL, 8657014462166170780);
INSERT INTO public.spellings VALUES (1580627033974244319, 1580627033974244319, 'Skerrow Point', 4, 0, 0, 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (4902809309379929192, 4902809309379929192, 'Marlin Star', 4, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (5852339013849003319, 5852339013849003319, 'Tidewell Lines', 2, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8803723366953837133, 8803723366953837133, 'Port Averly', 2, 0, 0, 4, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (655178170790894383, 655178170790894383, '', 0, 0, 0, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (2213380627616638929, 222746805800820129, 'Oleg Darkovsky', 1, 4, 0, 0, NULL, NULL, NULL, 222746805800820129, 8533549285252656156);
INSERT INTO public.spellings VALUES (5793121418780117752, 5793121418780117752, '挪威', 1, 0, 0, 1, 7099325148099693577, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (7099325148099693577, 5793121418780117752, 'Norway', 2, 0, 0, 2, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (7808712056349498696, 7808712056349498696, 'Iceland', 1, 0, 0, 1, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8047172801367711686, 7808712056349498696, '冰岛', 1, 0, 0, 1, 7808712056349498696, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (8843390164511749609, 655178170790894383, '云南', 1, 0, 0, 1, 655178170790894383, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (222746805800820129, 222746805800820129, 'Darkovsky', 0, 0, 0, 0, NULL, 2213380627616638929, NULL, NULL, 3259972689742342085);
INSERT INTO public.spellings VALUES (5550700836405217023, 222746805800820129, '达尔科夫斯基', 1, 0, 0, 0, 222746805800820129, NULL, NULL, NULL, 6159381492373428287);
INSERT INTO public.spellings VALUES (3156222230635559336, 3156222230635559336, '明舟集团', 0, 0, 0, 0, NULL, NULL, NULL, NULL, 978623244440711092);
INSERT INTO public.spellings VALUES (7270921022197808118, 3156222230635559336, 'Brightkeel Group', 1, 0, 1, 0, NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.spellings VALUES (4563639014824224835, 4563639014824224835, 'Tarnwick', 1, 0, 0, 0, NULL, NULL, NULL, NULL, 8833513186726341167);



INSERT INTO public.stories VALUES (12, 'en', NULL, 12, 13, 8, 1741258800, 1741274700, 2, 2, 1, 1741274700, NULL, '\x0100010027006000d82119074682db0d9ed6631a147ab81d642032249a59f33101d90e32b64a043b68a9973bc9686a3c2173863c8ace7b3d334ed23d41ef5545d213d14eac92f74ecd44534f76db8e50eb554c5380684e53c0695a5b77444762f13b8664cb85ac6bfe363b7437c1c98b7a379eaa01b57aab2ded96b0c926a9b22ed645bebb81ffbf3b8109c63e2f8ecc49af27d6fb9e76d7caf979e72878b3eb1b1444f1ab2bbd2a003c000049372037003c003ce62fdd30003c0000e8274e2600380000fd2f3f2f003c0000962afa2800380000d427d728003800002533d032003c0000732848280038000046309230003c003c7a2c1a2e00380000ca309530003800001e2d9c2c003800004f298e280038000044360d36003c0000d128142900380000e92ce92d003c00001f2de02c0038000069303931003c0000fb2bae2b003c0000ba263c25003800000d306e30003c003c6d316431003c0000d92d162e003c000018345634003c00009b2e2430003c00007d292929003800000e2e022f003800001133aa33003c003cea30b13000380000f32ecc2e003c0000fd2bd32a003800004831bb30003c0000fd2641270038000035311e31003800005d2c212b00380000612a9529003800009b2b3c2d003800006730ee2f003c00000c34a0325b2ef72e3eb0a8ad872fdda9cead44a8b2b0623009a8f7ae69a857ade616ca28c4a9082d3dac2d32073071a3f62d3432e7239d23eb2fc629a032fca8dd2eeaaf7c29692516acfaacab244030532518a9622ab2a6fd2e88b1962c2a2ed3adaf301cac123544a74b28bc9f1b249c250b2bbc255b283c247ba9121e04a91930bcace2244fabbba9f6a91fa6bdae90a3ffa8ef2d5b2ebf2986ad6da877ab8a2b7f27ea202c27f6a482ae1ea3f12c9ba5ef2ace2d8aa17face52e5e296f9b');
INSERT INTO public.stories VALUES (18, 'en', NULL, 18, 19, 10, 1741585200, 1741598400, 2, 2, 1, 1741598400, NULL, '\x010001002c006000611c3e0531bd611660722a1b8f28a41fcd266923290bde3e92f36e42cef57047bc8b944799098b54041d5255cf09de58b24f965b6b1b306ad00cd671ed69c0727b864a7c78a0b57cdfeb057ff5e69085ddf9e48b954b5d9b08ba689cf974389f69ea43a64bae3db03f3151b82fde39beb0bb92c2269994c41a048dc70b48f0cbd38b86daa4d12adc4ee507df82aa13df092dd2df25e09fe113884de526b31cee373e3df5066a28fbd07759fca0ec0efe6e2c772d003800006e2c892c00380000a52bbd2900380000a52a5b290038000030328133003c003c38354235003c003cc129c12800380000232b7b2c00380000db327932003c00009c339833003c0000162e052d003800002f2ece2d00380000442e532d0038000031332733003c003c242cdb2c003c00001f37bc36003c003c3a30063000380000a92aeb2900380000b42c7e2c003800006e303031003c003cfc2b242a00380000182d0c2f00380000d228302800380000b52cbc2d00380000ae2cab2d00380000ed28132800380000812b642a003800003a29be2a00380000b8303731003c0000b532aa32003c003c892b072b00380000d229972800380000b429d62800380000272a492a003800003d300e31003c003c64334d33003c0000cb2c7e2d003c00007e2a3f2900380000382c852c003800002f2ef62e003c00007d30c530003c0000082b8e2a003800007629b829003800004e2f1530003c0000d5ac402fc2a9362180af5cb21e2556b09b28d4b08cb11f3101b067b23713c72b4026ff2c2a2e3522401a22a59dacfb27cf2fc6a8af2d76af65b35c31e9ac43a471ac442d8e936eaf66a9c4225731a1af63ad382b8a9bada8682f9ca7b423192cc413fba6069fd03054aa42adafa6d42ea728ef24f5a5faa1f029d02818b08a316bac53ab2f2f15ac2133d1a825a908a2e32c0c2ec8a52d2cd129d8ad122fb22d9bad3a20841d75a454a526a63630d7ac6f2d369b11230ba92724931b9624d09e');
INSERT INTO public.stories VALUES (20, 'en', NULL, 20, 21, 12, 1741617000, 1741630200, 2, 2, 1, 1741630200, 'world', '\x010001002c006000276af5002cbd9a13dace6c166796d2180dbed51acef57047bc8b94477ae94649a4c7e64c041d5255cf09de589c83095e35cba465e40943692b5bc570d00cd6717b864a7c28ba8589c586088db1c4c09508ba689cf974389f62bfb29fcd3a73a711c684a84bae3db0a92ac4bae2cde7babcddcfbca8fe06bdab35e8beb0bb92c21a048dc7b1d2dbc7a9ba14c8d38b86da82aa13df092dd2df97d1c6e025e09fe1373e3df5bbda9ef9cc21d0f9a0ec0efee02f3330003c0000412d082c0038000010379836003c003c37335933003c003c172c372c003c0000022b0429003800007f2d182e003800001630582f00380000d0291129003800000e2bf32c0038000036305e30003c00002d2eec2c003c0000e72a202b00380000222a7f28003800008b2a5d2c00380000a0275427003800003a30043000380000ab2d272d003800002e29a128003800000e2eb62e003c003cd2282d2800380000b52cb82d00380000c62dd02e003c0000042d832c00380000d5296a2b00380000ec28112800380000f029d929003800005c339733003c003cb929e62b00380000fd31c732003c003c18345d34003c0000ad30e530003c0000a5304c30003c00003b2c792c003800006430c230003c003cb429d3280038000059337d33003c0000c02caa2d003c000027356235003c003c7e2a3c2900380000e1310432003c0000242d372d003c00008f29e92b00380000c32bbd2b00380000df2f0b25a7ac9532ce2f042b9cb14f2ed72873b039b0992d8f30332a262cc3af87ab6228f62e1b302d29422063aaaa2cb03066aeb09c5521deae682dbe2aacac05ac022c13b2cba8f9b0b22a5aaa9dad7aabf3ac8db21e2a8e2f979ff42f10319530fb2f55a89e295e2c7c31122b9426bcad5b238a29d2ab6e2bc92b5f2c8f2d99267aa8ec2ffa2b82a94c2d12319dab322d92965f1f4bae45a8caacd1ac492f7c1846a6bf2782ad01a2502a092bd9ac0e30a41e112558a8712beb28f7b090a6');
INSERT INTO public.stories VALUES (8, 'zh', NULL, 11, 11, 3, 1741137600, 1741155000, 3, 4, 1, 1741155000, NULL, '\x01000100470060002d25260036c23f0396331d09accd55097748660ca0dd3415fe8d3118b578461eb0660b226f463826e15a98262f7a15282aed5b2a8cfd892a1af4082d9b3f862f88b02432901bbf385d57da3b07444e42b73e7f4b3580e04dac36c453a60947561e02a459e212235c491357616585c661df42da6a76dff06c9b8ed26df4e0966eaf511e711dcab271e124b28102349c83ae2bb184814c0d8526497e8578109f89b92bc59dd5e723a1e1255da1f87584a25c36b8a61ed6bba7c7e2dfadea2e4eaf9e28bdb0c92a35bfd3b5ecc32b2761c8169eaac9e32c61ce47edc9ce6b6f3ed2f52b4ad34c8556d79a9323d9d996bfdcbf2981e037eda4e03b99aee1be49a4e9c32d18f5a397d4f6e4305af763f640f8135700fa0ee862fcc10371fc4728602655350000ef22742355350000dc2caa2c55350000fa214b21553500003421081f5535000066293229553500008229a72a003c000015343035003c003cad2abc2a003c0000ee2a992955390000e4309a30003c0000af295b2655355535d02bb12d5535000047288926553500003f283626003c0000502c292c55350000d127f029553500007a2b652955390000222b6729553900000030a32f003c00008a26852855350000d72933285535000029229821553500008e222f2255350000772e712d553900004a24f52555350000d135a035003c0000af26eb2555350000d02b312b55350000c9291a2755350000ef243025003c000061279325553500007b289b26553500009b24b125553500006f2d2c2c553955391c300f31553900006e22c92455390000a428eb2655390000d9336334003c0000a928f82755350000c02e752e003c000070292f2955350000a6264f275539000050341d34003c00002822df2155350000cd2f6b30553900004631f430003c00002a2bb22a55390000c22e8e2d003c000012348b33003c003cb92f2a2e003c00002e2bd32a55350000e6275f2755350000da2fb230003c00001e25002555350000e926a52655390000532ab22a553900009c326332553955397b2f342d003c003c99281d2a55355535ce2b2529553500003f28e6275535000059303f3155395539d02d392b553900008924282655350000b9320f33003c0000b22e9d2c55390000cb2c592d5539553945210f24553500007022852055350000b82d642c003c00004ead5d32c6afb3b18829eb3701315830d49cf4aed2aed4ab3230102e5f2d65b2a3250f2e1e319ba4c3320428e52c39301ea8b0ae23b280abbd2df4246baa74b14831332f4b2c9832caae57a41ba5a9a85bab2ba4b7246b1874a9bbafb525b62ba328df2dcb1dcca929ab892c7fa1ccad841e2328e8a5b6ae2cab96ad922a5928902f7ba4b294a6aa002df72559207329d9aa12a7ea21fba85a293d31c72595ac7dac15a78c2413214529a22add1ea8a97e25562910ad762669aca4abb12c8c18');
INSERT INTO public.stories VALUES (14, 'zh', NULL, 14, 15, 5, 1741313700, 1741328400, 2, 3, 1, 1741328400, NULL, '\x01000100280060001a9b9b047da9520667c94a08b724871387e7ac13f884c615fe8d311877c55d1c9efcc81ce225ce3213b4a536f922884475917a4df62aa74d213dce4ecd44534fca964052419c4156b16b8c5a201e835e5a7cb3601c9b1d67824abf6aefb94f7aac56747eae2bb184fe8cfb89e87aa28fef5806908c66da9a5866f69d7945d8addb1e48b15b1142b59cb71bc6b4fc83ce44dc66dcb5556be99d4200ede136f4f7572d0d2d003c0000fb2a0a2900380000a52b432c00380000c62cb92a003800004d277c2800380000772b682a0038000080284e28003c000014317f32003c003c9c31ac32003c000087329f32003c0000b92d3d2e00380000e226382500380000262d6e2c0038000095257c27003800002e2be32c00380000b12afb2a003c0000ab30df31003c003c872b2c29003800005e316b31003c0000cb301930003c00003529cf28003800009935e135003c003c3b24ed2500380000ea30d430003c0000d825fe240038000024289327003c000045292f2800380000bb298729003800009e2c122d003c000088292d28003800002833de32003c00006528b92700380000f537e237003c003c45316d31003c00006434ee33003c00007328e42600380000f4312e32003c0000e034cf34003c0000c924de2400380000dc2543270038000027ac45293fb302306730623418a328a4f32ef7b28e2cf2ad0d97052fc4ad1db0fbb02da6642b9d31b72b372322aa4728e92db92637a737355a2571b15c275c2c512bc121deace4302f3591281f3050b368a6c49d3325d514acac4c31f521962aa7297929142e37a523a61c2d062febaa1aab66259920c7aa2d2c76acad2b5ea6802caa280931592a48a9c5a9732ceb2dbf29562f72a831adaaa9a5287eb1361fbdb0c72d1ea472acd5a7a6284c27339c2428681de029d929f92440267c2559ac');
INSERT INTO public.stories VALUES (17, 'zh', NULL, 17, 17, 7, 1741406400, 1741406400, 1, 1, 1, 1741406400, NULL, NULL);
INSERT INTO public.stories VALUES (1, 'en', NULL, 1, 4, 3, 1740985800, 1741003500, 3, 4, 2, 1741003500, NULL, '\x0100010048006000c4e849069a33640ddefde01331bd61167bc8b81b8f28a41f44b1fa20ce6b0b2d6b065533a2bb4937dbda9a3725bcbd377b6edd3768a9973b38ded63e3825343feb1b473fcc5d914318f8c844a8dcd84ec0a476506ad4235472c51656391413574126d25a0a57a95de558c2623c428563f75c1a6b3787bb6d0d3fd46e5d28c07168e7677a9573d87ee1ce2b8013eda882ae2bb184492b2786f15e0888b2404989872b1d8a8567078da290288f26754c91ba44a0954949fd97770cbaa2478ef9a2c3da2ea3e4ba90a66883ffa7ebdf71b01d1f5cb2756015b624f3a5b72fde39be08d6e8bf592305c42c6fcac7b2554ac9145adbc97a254dcff6b414d19027a1da092dd2dfe51e54e72cd06ee906a11eecbc8761f424eb30facef851fc3a7d89ffed29382955350000732638265535000006312c31003c0000112ef32d55350000a6295b295539000056289827553500001827c525553500006f275a26553500007b29f92655350000b22e3c2f5539000026281f2955350000cc2a7c2c553500008e252f255535000071256d2455350000a528b72555350000de336134003c003c64346b34003c0000382ef92d003c003c5c2a0628553900009c28b926553500007a282928553500008a313231003c003c3428c1255535000005285f2555350000f228652855350000d7287e2a5535000037317530003c0000992906285535000018275b255535000051271926553500006127cb25553500007d2cac2c553500000126022455350000632ca82d553900003326d8255535000036339533003c000035244a2355350000b626f22455350000ae2bbb2a55350000092c022d553500008a311533003c00002f2ca82b003c0000da253325553500003028fa2655350000b032a032003c003cef2a0e2a553900002b33b933003c00006028b425553500006b268024553500006131da3155390000b92add29553500002929ca275539000093264926553500001d277c2455350000592f602f003c003c5a2551265535000042260a26553500002829fb27553500008a310c30003c003cc734dc34003c003c04306e30003c003c1e2d2e2b55395539ad2caa2a003c003c1c2ad92855350000322c232d003c000043297c2a55350000672a1b2b553500008430513055390000a6324433003c003cf62b242955390000c12f192f003c003cbd2bec2a553900005eaf3eb2c3a5b52e9e295c2cf2ac612f60b1ed2fe8ac6323e11debaa45af37af4f312930ceb0d1aa3c23cc2ee8b021ac2ba96aaa1c2801affc2dca2e0527d81d7dad902cf631372748ac9aad9eb024a98e282fa274317a2c0e2fff2d43ac712e1ea945a92c28fc2cd1a493ad88a701abbc2c27ab1d3125ae0fad3f29a5ad3a97c828ecaa40a4c12ce9af8d1731a9dea962a9533270ad98a42ba8f82eda2c72ac63a8cda65e2ebf260fa972a023a260a251a9e6289d3158b1d52ca1ac5625fb2a');
INSERT INTO public.stories VALUES (5, 'en', NULL, 7, 7, 6, 1741069800, 1741078200, 2, 2, 1, 1741078200, NULL, '\x010001002c006000b133fc006930e30883eaea09c027c70dd97c6611970fda11f42b801c147ab81d0ad38023880d55243e87d6295201642d2215af3273798d423980b661824abf6a9b8ed26d4e111e70ab7d40759573d87eabe55086557a918db1c4c0950fa8189846f8be9e62bfb29f7d94e1a279b759a3453b0ba5b966c5a5f073a3a8041b3eaa89f014acebdf71b0119af5b11d1f5cb2f6b414d1cdf59bdbea1389dda0d47fe0f9b01dec974042f1e7d0e4f53c228ffee72707280038000039315531003c00001d30f130003c003ca9301031003c000060334533003c000019301d30003c0000f428552a003800004e28af29003800000d2a372b00380000bd2e1f2d003c00008b2c342c003c0000ae308132003c0000ea296f290038000089294d2a0038000011326131003c0000802eda2d003c0000d62a6c2a003c000089291e280038000095315132003c003c112ca52d00380000ae306731003c003ca92de62c003800008c2a982900380000812ef52c00380000e6281b2900380000272e3f2f003c003c2c2c3c2d00380000692b2e2a00380000c831b931003c0000002b8b2b00380000102de92b00380000af322d32003c003cae303830003c003ca728502800380000682f2d30003c0000792a412c0038000090293b2b003800004a31d72f003c000091368e36003c0000c3295b2800380000022dd12e003c0000fa37cf37003c003c772d722c00380000e22cba2d003c000035b30b2f3123ac28872c9f345529b69ce131d9b07434572421b1e12a1f2dc1ac02b17431dea9fea6e69e70b1192690a963a79f2e0baf2a2e37ac77b0472cdd2de3982721a4a75ba910ad219fac273631d1a98ba9faaf3aadac9c85a8922a5f2582a216b1002efcacb023382dca294cb0ffb0462f3726763246aa7e2f432d8e2c9c2315aaef2a3f30aca9a62ff029ae2b9faa42a30b2d712cc69dec2a23ab9faf732e412f5f2527a25e28efae232d38acf22e822962abf02dae2cfd246b294ba9');
INSERT INTO public.stories VALUES (22, 'zh', NULL, 22, 24, 10, 1741653000, 1741665600, 2, 2, 1, 1741665600, NULL, '\x0100010035006000f9c2f60b7748660c7f6dcc1287e7ac13a0dd341500997117fe8d31180dbed51a147ab81db0660b223f752e26e22995288cfd892a36d8fc2e228e6e360cead83c24003c3d32591447f62aa74de65dca4eb6136f512d44f45978985d5c7bea0e5ef78be05fc8a156605a7cb36034443e69824abf6a22a74677e50dc27f7fda3d828567078d14afab933b8363a0104732ac6428e0b614e001b72b2761c890c002cbc260c4d16b6f3ed2f52b4ad377155ad604e70ddae18688df13217ee017131ce29d23dbe3ee303fe5ab8570ecbbf972f7e136f4f7d734ea34003c003c23243c2100380000b72bc22c003800382926802800380000492cc22b00380000142eb92b003c000064289c28003800003e288627003c00000b23182500380000972a982a003c000079346134003c0000ee2c9b2d003c00000c2a392900380000ee340535003c0000302cc72b0038000090256124003800001e2f772e00380000c728c72600380000b624f324003800009d34a734003c003cc332db32003c00001525472200380000a529c22800380000632a972c00380000f333f233003c00006b26c92700380000312e172e00380000b031ea31003800008529ab29003c000034269f2400380000792c732c003c0000b329572700380000752aff29003c000084268324003800004a231b240038000070314c31003c003ca32c572c0038000034310131003c0000b32d062d0038000060358c35003c003ce125f2230038000062251b2600380000ed281529003800007f249c2600380000fd25932400380000a4314831003c00006e2c1a2c003800004f32d331003c0000e7253e23003800002a2cd52c003800007b2a3828003c0000882e1f2e003800385625eb22003800004cac47355caf65b0732d2836e22ab1318b2cb3b279afe4afcd3098a1b1ac6cb250b1c92deaa85830fc319c2e63b1802e37af072c052d5533fc31e726b12857aeac2f12abfdb08f2acf2e9aaf8b2d41b0d2aa54aac6904024d2ae512eaa2df0aba7a298ac65ada02c5a9c0fa00bae66a48624f129b42a93ace611a8ae3ca123aa3ba6551b68a772207b25aca197a8fc28012c8ba7f72cbb9ebf23b82899a9ccad50282bac7ca35d9e98918e2bb2212f9c9a2145a5d7a6452789953c9d5ba9a3ac');
INSERT INTO public.stories VALUES (23, 'zh', NULL, 23, 25, 11, 1741659000, 1741681800, 2, 2, 1, 1741681800, NULL, '\x0100010031006000ac7007010b0f84017748660c85ca3f1087e7ac13fe8d311897c2b21891db291ca5459f1eb1238427228e6e36fea2923c0cead83c24003c3dede9cb4114bf9544d65c5646b6136f51bf12bd5199d02a542d44f459c8a156605a7cb36034443e697fda3d828c2ebd821a17b689c04e048d63476b9368caa0ae6428e0b6f0c709c1917224c387fc19cbcc3514cf6ed137d16b6f3ed2f52b4ad377155ad6c7fa9edc13217ee092562ee187759fe4ee303fe567ff1ee7dafa07e8e136f4f7135700fab44677fd1029ea27003800008d252825003800006a24fa220038000031319c3000380038db26562800380000c12a212b003c0000d92bf02a00380000b4317931003c0000672b152a00380038ef2a982a00380000a92c5c2c00380000ac332034003c003cef25922500380000ea2f3d2f00380000292a112a00380000fb27e32600380000c72e082e003800001131033100380000442f672e003800385e29892a003800386c252f2400380000d8263628003800009b2e7a2e0038000011320e3200380000972e552d003c0000aa2af32b003800384b2cb92d0038003840349334003c003c48243523003800004034ce33003c0000f22c3b2d003800002a372637003c003cad27c32800380000da307d3000380000ac2ba82b003800004f2c2f2c003c0000be25a32600380000f32f972f003c0000cc24da26003800008e23442500380000ba2c1e2c00380000222e6230003800003326f82400380000712c3f2d003800003c2b1c2d003800006f321b33003c0000b2259d24003800004b240e26003800000a2d352d003c0000dca9ca356eac75afda2d4a375b2d0e31d5a33cb02caffdaf762e669eeca1cfb095ae392e5da48a2c3b32c82e54b2e22d09af3f28e32c6d32483060947f2adaab7e33309d0ab2cf2da22f519cdf2892adcb2276a72fa83924e7a894304b2b41a2092cb2260cac36257ca66a2897ab73a61a1e6b9fd0224124fea461adeba10caa5ea701a8c99e90a5d32b4c19fda817a3532808ab152dfb24c22c2b2a321f84a93328b0aa9e21eda757151b2a6925a1a5bb2450218a28531e089ad3a0b9ab1da4');
INSERT INTO public.stories VALUES (27, 'en', NULL, 27, 27, 14, 1556870400, 1556870400, 1, 1, 1, 1556870400, 'world', NULL);
INSERT INTO public.stories VALUES (30, 'en', NULL, 30, 30, 15, 1556960400, 1556960400, 1, 1, 1, 1556960400, 'world', NULL);
INSERT INTO public.stories VALUES (31, 'en', NULL, 31, 31, 16, 1556971200, 1556971200, 1, 1, 1, 1556971200, 'sport', NULL);
INSERT INTO public.stories VALUES (28, 'zh', NULL, 28, 28, 13, 1556881200, 1556881200, 1, 1, 1, 1556881200, NULL, NULL);
INSERT INTO public.stories VALUES (29, 'zh', NULL, 29, 29, 14, 1556949600, 1556949600, 1, 1, 1, 1556949600, NULL, NULL);
INSERT INTO public.stories VALUES (32, 'zh', NULL, 32, 32, 15, 1556974800, 1556974800, 1, 1, 1, 1556974800, 'finance', NULL);
INSERT INTO public.stories VALUES (33, 'en', NULL, 33, 33, 17, 1798607329, 1798607329, 1, 1, 1, 1798607329, NULL, NULL);



INSERT INTO public.story_links VALUES (28, 27, 0.981, '{"shared_names": ["\u632a\u5a01 / Norway", "\u8fbe\u5c14\u79d1\u592b\u65af\u57fa / Oleg Darkovsky"], "shared_numbers": ["312"]}', NULL);
INSERT INTO public.story_links VALUES (32, 31, 1, '{}', 3);



INSERT INTO public.tombstones VALUES (6, '', 'sample-06', 1798607327);



INSERT INTO public.versions VALUES (1, 'de995b6f46fa3378');
INSERT INTO public.versions VALUES (2, '443e00d7464e9a13');
INSERT INTO public.versions VALUES (3, '9d53516ae221f33e');
INSERT INTO public.versions VALUES (4, '3dad3f6d08da41b8');
INSERT INTO public.versions VALUES (5, '626621e036fad370');
INSERT INTO public.versions VALUES (6, 'ba7f35e785627abc');
INSERT INTO public.versions VALUES (7, 'f0332855d942b1da');
INSERT INTO public.versions VALUES (8, 'a845dcbe32b6da1c');
INSERT INTO public.versions VALUES (9, 'a55b49e3bc6ef575');
INSERT INTO public.versions VALUES (10, '7a805f8a16e84c7f');
INSERT INTO public.versions VALUES (11, 'c2337cfbc43d20c2');
INSERT INTO public.versions VALUES (12, '9d96059013bfcafe');
INSERT INTO public.versions VALUES (13, '12c33f7204223368');
INSERT INTO public.versions VALUES (14, '6415a13f34e40218');
INSERT INTO public.versions VALUES (15, '4033ca5211457825');
INSERT INTO public.versions VALUES (16, 'fddd0af5072eacdb');
INSERT INTO public.versions VALUES (17, 'c2d81866de0489d3');
INSERT INTO public.versions VALUES (18, 'f32b6e733ad8b71b');
INSERT INTO public.versions VALUES (19, '9b2729a1bdb2bb01');
INSERT INTO public.versions VALUES (20, 'ec1002656e33c9d9');
INSERT INTO public.versions VALUES (21, '31c1aebc80729ad9');
INSERT INTO public.versions VALUES (22, '861d99464d1b6121');
INSERT INTO public.versions VALUES (23, 'be37a48e1aafb2a7');
INSERT INTO public.versions VALUES (24, '98c34922ca4805b0');
INSERT INTO public.versions VALUES (25, '3cb5a1a9fb8c286d');
INSERT INTO public.versions VALUES (27, '9ad9b6d37fe451f9');
INSERT INTO public.versions VALUES (28, '8c7742f0e136c6f1');
INSERT INTO public.versions VALUES (29, '38fdee0f987034d5');
INSERT INTO public.versions VALUES (30, '621617b975a0c1e6');
INSERT INTO public.versions VALUES (31, '824604ca4254d427');
INSERT INTO public.versions VALUES (32, 'aa267b394b0b4241');
INSERT INTO public.versions VALUES (33, 'ad22c613abf1495c');



INSERT INTO public.watches VALUES (763609181127517838, 'bees', 'honey', 'event', '[]', NULL, 7, 'UTC', 'en', 'whsec_xHFKLt52qCljw0B2bd4vB4UtasXIITk0', 1798607329, 55, 32);



SELECT pg_catalog.setval('public.ids', 33, true);



ALTER TABLE ONLY public.alert_articles
    ADD CONSTRAINT alert_articles_pkey PRIMARY KEY (article, watch);



ALTER TABLE ONLY public.alerts
    ADD CONSTRAINT alerts_pkey PRIMARY KEY (watch, seq);



ALTER TABLE ONLY public.aliases
    ADD CONSTRAINT aliases_pkey PRIMARY KEY (correction, spelling, other);



ALTER TABLE ONLY public.articles
    ADD CONSTRAINT articles_pkey PRIMARY KEY (key);



ALTER TABLE ONLY public.changes
    ADD CONSTRAINT changes_pkey PRIMARY KEY (seq);



ALTER TABLE ONLY public.contents
    ADD CONSTRAINT contents_pkey PRIMARY KEY (key);



ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT corrections_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.counters
    ADD CONSTRAINT counters_pkey PRIMARY KEY (name);



ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.feed_items
    ADD CONSTRAINT feed_items_pkey PRIMARY KEY (feed, digest);



ALTER TABLE ONLY public.feeds
    ADD CONSTRAINT feeds_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.full_text
    ADD CONSTRAINT full_text_pkey PRIMARY KEY (key);



ALTER TABLE ONLY public.lanes
    ADD CONSTRAINT lanes_pkey PRIMARY KEY (language);



ALTER TABLE ONLY public.mentions
    ADD CONSTRAINT mentions_pkey PRIMARY KEY (article, spelling);



ALTER TABLE ONLY public.name_pairs
    ADD CONSTRAINT name_pairs_pkey PRIMARY KEY (chinese, english, chinese_story, english_story);



ALTER TABLE ONLY public.newsloom_version
    ADD CONSTRAINT newsloom_version_pkc PRIMARY KEY (version_num);



ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (receiver, item);



ALTER TABLE ONLY public.pair_scores
    ADD CONSTRAINT pair_scores_pkey PRIMARY KEY (key);



ALTER TABLE ONLY public.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (correction, article);



ALTER TABLE ONLY public.receivers
    ADD CONSTRAINT receivers_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (digest);



ALTER TABLE ONLY public.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (language);



ALTER TABLE ONLY public.spellings
    ADD CONSTRAINT spellings_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.stories
    ADD CONSTRAINT stories_pkey PRIMARY KEY (id);



ALTER TABLE ONLY public.story_links
    ADD CONSTRAINT story_links_pkey PRIMARY KEY (chinese, english);



ALTER TABLE ONLY public.tombstones
    ADD CONSTRAINT tombstones_pkey PRIMARY KEY (key);



ALTER TABLE ONLY public.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (key, fingerprint);



ALTER TABLE ONLY public.watches
    ADD CONSTRAINT watches_pkey PRIMARY KEY (id);



CREATE INDEX alert_articles_alert ON public.alert_articles USING btree (seq, watch);



CREATE INDEX alerts_seq ON public.alerts USING btree (seq, watch);



CREATE INDEX aliases_other ON public.aliases USING btree (other);



CREATE INDEX aliases_spelling ON public.aliases USING btree (spelling);



CREATE INDEX articles_arrival ON public.articles USING btree (arrival);



CREATE INDEX articles_event ON public.articles USING btree (event_id);



CREATE UNIQUE INDEX articles_identity ON public.articles USING btree (id, namespace);



CREATE INDEX articles_ingested ON public.articles USING btree (ingested_at);



CREATE INDEX articles_outlet ON public.articles USING btree (outlet, story_id);



CREATE INDEX articles_story ON public.articles USING btree (story_id, published_at);



CREATE INDEX articles_time ON public.articles USING btree (published_at);



CREATE INDEX corrections_kind ON public.corrections USING btree (kind, level);



CREATE INDEX events_heir ON public.events USING btree (merged_into);



CREATE INDEX events_story ON public.events USING btree (story_id);



CREATE INDEX feed_items_time ON public.feed_items USING btree (published_at, feed);



CREATE INDEX full_text_terms ON public.full_text USING gin (terms, (ARRAY[(key / 8192)]));



CREATE INDEX mentions_spelling ON public.mentions USING btree (spelling, article);



CREATE INDEX pins_article ON public.pins USING btree (article);



CREATE INDEX receivers_watch ON public.receivers USING btree (watch);



CREATE INDEX spellings_entity ON public.spellings USING btree (entity);



CREATE INDEX spellings_sound ON public.spellings USING btree (sound) WHERE (sound IS NOT NULL);



CREATE INDEX spellings_surname ON public.spellings USING btree (surname) WHERE (surname IS NOT NULL);



CREATE INDEX stories_arrival ON public.stories USING btree (last_arrival);



CREATE INDEX stories_heir ON public.stories USING btree (merged_into);



CREATE INDEX stories_size ON public.stories USING btree (articles, id);



CREATE INDEX stories_time ON public.stories USING btree (recency, id);



CREATE INDEX story_links_english ON public.story_links USING btree (english);



CREATE UNIQUE INDEX tombstones_identity ON public.tombstones USING btree (namespace, id);



CREATE UNIQUE INDEX watches_name ON public.watches USING btree (name);




